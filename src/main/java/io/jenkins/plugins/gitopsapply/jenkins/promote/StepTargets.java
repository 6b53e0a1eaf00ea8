package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.NamedServer;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ServerChoice;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.promote.FolderTarget;
import io.jenkins.plugins.gitopsapply.promote.TargetSelection;
import io.jenkins.plugins.gitopsapply.promote.argocd.ArgoCdTargets;
import io.jenkins.plugins.gitopsapply.promote.flux.FluxTargets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The targets that a step's arguments name, and the one that {@code from} names. */
record StepTargets(PromoteStep step) {
    StepTargets {
        boolean applications = step.getApplication() != null || step.getSelector() != null;
        if (Stream.of(applications, step.getFlux() != null, step.getPath() != null)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw Failure.invalid(
                    "A promotion needs exactly one kind of target.",
                    "Set " + argument("application") + ", " + argument("selector") + ", " + argument("flux") + " or "
                            + argument("path") + ".");
        }
        needs(step.getFromServer(), "fromServer", step.getFrom() != null, argument("from"));
        needs(
                step.getSourceName(),
                "sourceName",
                applications,
                argument("application") + " or " + argument("selector"));
        needs(step.getKubeContext(), "kubeContext", usesFlux(step), argument("flux"));
        if (!usesArgoCd(step)) {
            String wanted =
                    "an Application, which " + argument(step.getFlux() == null ? "path" : "flux") + " does not name";
            needs(step.getServer(), "server", false, wanted);
            needs(step.getServerUrl(), "serverUrl", false, wanted);
            needs(
                    step.getCredentialsId(),
                    "credentialsId",
                    false,
                    wanted + ". For Git, set " + argument("gitCredentialsId"));
            needs(
                    step.getCaCertificate(),
                    "caCertificate",
                    false,
                    wanted + ". For Git, set " + argument("gitCaCertificate"));
        }
    }

    private static void needs(@Nullable String value, String name, boolean met, String wanted) {
        if (value != null && !met) {
            throw Failure.invalid(
                    argument(name) + " needs " + wanted + ".", "Remove " + argument(name) + ", or add that.");
        }
    }

    private static boolean isFromFlux(PromoteStep step) {
        return step.getFrom() != null && step.getFromServer() == null && FluxTargets.isName(step.getFrom());
    }

    private static boolean usesFlux(PromoteStep step) {
        return step.getFlux() != null || isFromFlux(step);
    }

    /** Whether it needs the server that its connection arguments choose. */
    private static boolean usesArgoCd(PromoteStep step) {
        return (step.getFlux() == null && step.getPath() == null)
                || (step.getFrom() != null && step.getFromServer() == null && !isFromFlux(step));
    }

    /** The build, kept on the controller if a server's credentials must stay there. */
    BuildContext place(BuildContext build) {
        BuildContext placed = usesArgoCd(step) ? new ServerChoice(step).place(build) : build;
        return step.getFromServer() == null ? placed : fromServer(placed).place(placed);
    }

    TargetSelection selection(BuildContext build) {
        if (step.getPath() != null) {
            return new FolderTarget(step.getPath());
        }
        if (step.getFlux() != null) {
            return new FluxTargets(cluster(build), "flux", step.getFlux());
        }
        var server = new ServerChoice(step);
        if (step.options().action().writes()) {
            server.named(build).ifPresent(NamedServer::checkMayWrite);
        }
        return new ArgoCdTargets(
                server.connect(build),
                new ApplicationSelection(Util.fixNull(step.getApplication()), step.getSelector()),
                step.getSourceName());
    }

    @Nullable
    TargetSelection from(BuildContext build) {
        String name = step.getFrom();
        if (name == null) {
            return null;
        }
        if (isFromFlux(step)) {
            return new FluxTargets(cluster(build), "from", List.of(name));
        }
        ArgoCdConnection server = step.getFromServer() == null
                ? new ServerChoice(step).connect(build)
                : fromServer(build).connect(build);
        return new ArgoCdTargets(server, new ApplicationSelection(List.of(name), null), null);
    }

    /** The step's own credential belongs to the target's server, so it is not used here. */
    private NamedServer fromServer(BuildContext build) {
        return NamedServer.find(build, step.getFromServer(), null);
    }

    private Kubeconfig cluster(BuildContext build) {
        String id = step.getKubeconfigCredentialsId();
        if (id == null) {
            throw Failure.invalid(
                    "A Flux object needs " + argument("kubeconfigCredentialsId") + ".",
                    "Set it to a credential that holds a kubeconfig.");
        }
        return new Kubeconfig(
                List.of(InputText.of("kubeconfig", build.credentials().text(id))),
                step.getKubeContext(),
                build.localAccess(),
                NetworkSettings.proxy());
    }
}
