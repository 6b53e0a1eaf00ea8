package io.jenkins.plugins.gitopsapply.cli.flux;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.cli.git.GitReadFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ActionCommand;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.flux.BootstrapOptions;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.promote.flux.FluxReconcile;
import io.jenkins.plugins.gitopsapply.promote.flux.FluxSelection;
import io.jenkins.plugins.gitopsapply.promote.flux.ReconcileOptions;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flux plan}, {@code apply} and {@code destroy}, with the flags of {@code flux bootstrap git}. */
@Command(sortOptions = false, abbreviateSynopsis = true, showDefaultValues = true)
@Restricted(NoExternalUse.class)
public final class FluxCommand implements Callable<Integer> {
    private final ProcessEnvironment process;
    private final ActionCommand verb;

    @Mixin
    FluxGitFlags git;

    @Mixin
    FluxInstallFlags install;

    @Mixin
    FluxClusterFlags cluster;

    @Option(names = "--no-wait", description = "Do not wait for Flux to sync the commit, or to be gone.")
    boolean noWait;

    @Option(
            names = {"--adopt", "--force"},
            description = "Take over a Flux that syncs from elsewhere, or that Helm installed.")
    boolean adopt;

    @Option(names = "--keep-namespace", description = "Let destroy leave Flux's namespace.")
    boolean keepNamespace;

    @Option(names = "--keep-git-files", description = "Let destroy leave Flux's files in Git.")
    boolean keepGitFiles;

    @Option(
            names = "--delete-user-objects",
            description = "Allow deleting a definition or namespace along with objects that bootstrap did not create.")
    boolean deleteUserObjects;

    @Mixin
    ReportFlags reporting;

    FluxCommand(ProcessEnvironment process, ActionCommand verb) {
        this.process = process;
        this.verb = verb;
    }

    /** @param asked the word after {@code flux}. If it names a command, the others are not built, which saves time. */
    public static CommandLine group(ProcessEnvironment process, String asked) {
        Function<ActionCommand, Object> command = verb -> new FluxCommand(process, verb);
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        commands.put("plan", () -> ActionCommand.plan(command));
        commands.put(
                "apply",
                () -> ActionCommand.command(
                        RunAction.APPLY,
                        "Commit Flux's files, install it, and wait until it has synced them.",
                        command));
        commands.put(
                "destroy",
                () -> ActionCommand.command(
                        RunAction.DESTROY, "Remove Flux and its files. What it deployed keeps running.", command));
        commands.put("reconcile", () -> new ReconcileCommand(process));
        var group = new CommandLine(new FluxGroup());
        commands.forEach((name, each) -> {
            if (name.equals(asked) || !commands.containsKey(asked)) {
                group.addSubcommand(name, each.get());
            }
        });
        return group;
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                verb.action(),
                () -> new FluxBootstrap(
                        cluster.access(process),
                        git.remote(process),
                        git.commits(process, !noWait),
                        install.sync(process),
                        git.pull(process, install.registryLogin(process)),
                        install.release(process),
                        install.installation(),
                        new BootstrapOptions(!noWait, adopt, keepNamespace, keepGitFiles, deleteUserObjects)));
    }

    @Command(description = "Plan, apply or destroy a Flux installation and its files in Git, or have Flux reconcile.")
    static final class FluxGroup {}

    static final class FluxClusterFlags {
        @Option(
                names = "--kubeconfig",
                paramLabel = "FILE",
                description = "The cluster. Default: $$KUBECONFIG, ~/.kube/config, then the Pod's service account.")
        @Nullable
        String kubeconfig;

        @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
        @Nullable
        String context;

        ClusterAccess access(ProcessEnvironment process) {
            return Kubeconfig.discover(kubeconfig, context, process.machine());
        }
    }

    @Command(
            description = "Have Flux fetch and apply now, and wait until that is healthy.",
            sortOptions = false,
            abbreviateSynopsis = true)
    static final class ReconcileCommand implements Callable<Integer> {
        private final ProcessEnvironment process;

        @Parameters(
                paramLabel = "KIND/NAMESPACE/NAME",
                description = "A Kustomization (ks), a HelmRelease (hr), a source, an image object or a Receiver.")
        List<String> names = new ArrayList<>();

        @Option(
                names = {"-l", "--selector"},
                paramLabel = "LABELS",
                description =
                        "In place of names: the Kustomizations and HelmReleases with these labels, such as team=shop.")
        @Nullable
        String selector;

        @Option(
                names = {"-n", "--namespace"},
                paramLabel = "NAME",
                description = "Where --selector looks. Default: all namespaces.")
        @Nullable
        String namespace;

        @Option(
                names = "--revision",
                paramLabel = "COMMIT",
                description = "Wait for this commit, or a later one that contains it. Default: the head of the branch.")
        @Nullable
        String revision;

        @Option(
                names = "--no-request",
                description = "Ask Flux for nothing, and only wait. It needs no permission to write.")
        boolean noRequest;

        @Option(names = "--force", description = "Upgrade a HelmRelease even if nothing has changed.")
        boolean force;

        @Option(names = "--reset", description = "Reset a HelmRelease's failure counts, so that Flux tries it again.")
        boolean reset;

        @Option(names = "--plan", description = "Show what it would reconcile, and write nothing.")
        boolean plan;

        @Mixin
        FluxClusterFlags cluster;

        @Mixin
        GitReadFlags git;

        @Mixin
        ReportFlags reporting;

        ReconcileCommand(ProcessEnvironment process) {
            this.process = process;
        }

        @Override
        public Integer call() {
            return reporting.run(
                    process,
                    plan ? RunAction.PLAN : RunAction.APPLY,
                    () -> new FluxReconcile(
                            cluster.access(process),
                            new FluxSelection(names, selector, namespace),
                            new ReconcileOptions(revision, !noRequest, force, reset),
                            git.access(process)));
        }
    }
}
