package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.git.PromoteGitFlags;
import io.jenkins.plugins.gitopsapply.cli.git.PullRequestFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.promote.FolderTarget;
import io.jenkins.plugins.gitopsapply.promote.LocalFolder;
import io.jenkins.plugins.gitopsapply.promote.PromoteOperation;
import io.jenkins.plugins.gitopsapply.promote.PromoteOptions;
import io.jenkins.plugins.gitopsapply.promote.RequestedEdits;
import io.jenkins.plugins.gitopsapply.promote.TargetSelection;
import io.jenkins.plugins.gitopsapply.promote.argocd.ArgoCdTargets;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.flux.FluxTargets;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code promote}. */
@Command(
        description = "Commit a change to the config repository, and wait until it is live.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class PromoteCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Parameters(paramLabel = "APP", description = "Applications, as NAME or NAMESPACE/NAME.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "In place of names: a label selector, such as env=staging.")
    @Nullable
    String selector;

    @Option(
            names = "--flux",
            paramLabel = "KIND/NAMESPACE/NAME",
            description = "In place of applications: a Flux Kustomization or HelmRelease. May be repeated.")
    List<String> flux = new ArrayList<>();

    @Option(
            names = "--path",
            paramLabel = "DIR",
            description = "In place of applications: a folder of --url, with no cluster.")
    @Nullable
    String path;

    @Option(
            names = "--source-name",
            paramLabel = "NAME",
            description = "Which of an application's sources to edit, where that is not clear.")
    @Nullable
    String sourceName;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "An image with its new tag or digest. May be repeated.")
    List<String> images = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "FILE:KEY=VALUE",
            description = "Set a value in a YAML or JSON file. May be repeated.")
    List<String> assignments = new ArrayList<>();

    @Option(
            names = "--chart-version",
            paramLabel = "VERSION",
            description = "Set the version of the target's Helm chart.")
    @Nullable
    String chartVersion;

    @Option(
            names = "--from",
            paramLabel = "APP",
            description = "Take the images that this application, or Flux KIND/NAMESPACE/NAME, runs now.")
    @Nullable
    String from;

    @Option(
            names = "--from-context",
            paramLabel = "NAME",
            description = "The argocd or kube context of --from, if it is on another Argo CD or cluster.")
    @Nullable
    String fromContext;

    @Option(names = "--files", paramLabel = "DIR", description = "Replace the target's folder with this one.")
    @Nullable
    String files;

    @Option(names = "--revert", description = "Restore the values from before the target's last promotion.")
    boolean revert;

    @Option(names = "--message", paramLabel = "TEXT", description = "The commit's message.")
    @Nullable
    String message;

    @Option(names = "--plan", description = "Show what it would do, and write nothing.")
    boolean plan;

    @Option(names = "--no-wait", description = "End with the push, or once the pull request is open.")
    boolean noWait;

    @Option(
            names = "--sync-prune",
            description = "Without an automated sync: delete resources that are no longer in the source.")
    boolean syncPrune;

    @Option(
            names = "--healthy-for",
            paramLabel = "DURATION",
            description = "The target must stay healthy for this long.")
    @Nullable
    String healthyFor;

    @Option(
            names = "--revert-on-failure",
            description = "Revert the commit if it does not become healthy. The run still fails.")
    boolean revertOnFailure;

    @Mixin
    PullRequestFlags pullRequest;

    @Mixin
    PromoteGitFlags git;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    PromoteCommand(ProcessEnvironment process) {
        this.process = process;
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                plan ? RunAction.PLAN : RunAction.APPLY,
                () -> new PromoteOperation(targets(), edits(), git.access(process), options()));
    }

    private TargetSelection targets() {
        if (Stream.of(!names.isEmpty(), selector != null, !flux.isEmpty(), path != null)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw Failure.invalid(
                    "A promotion needs exactly one kind of target.",
                    "Pass applications' names, --selector, --flux or --path.");
        }
        if (!flux.isEmpty()) {
            return new FluxTargets(connection.cluster(process), "flux", flux);
        }
        return path != null
                ? new FolderTarget(path)
                : new ArgoCdTargets(
                        connection.connection(process), new ApplicationSelection(names, selector), sourceName);
    }

    private RequestedEdits edits() {
        var set = new LinkedHashMap<String, String>();
        assignments.stream()
                .map(RequestedEdits::parseAssignment)
                .forEach(each -> set.put(each.getKey(), each.getValue()));
        return new RequestedEdits(
                images.stream().map(ImageReference::parse).toList(),
                set,
                chartVersion,
                from(),
                files == null ? null : new LocalFolder(process.directory().toString(), false, files),
                revert);
    }

    private @Nullable TargetSelection from() {
        if (from == null) {
            if (fromContext != null) {
                throw Failure.invalid(
                        "--from-context needs --from.", "Name the application whose images are promoted.");
            }
            return null;
        }
        if (FluxTargets.isName(from)) {
            return new FluxTargets(
                    fromContext == null
                            ? connection.cluster(process)
                            : connection.clusterOfContext(fromContext, process),
                    "from",
                    List.of(from));
        }
        ArgoCdConnection server =
                fromContext == null ? connection.connection(process) : connection.ofContext(fromContext, process);
        return new ArgoCdTargets(server, new ApplicationSelection(List.of(from), null), null);
    }

    private PromoteOptions options() {
        Duration soak = healthyFor == null ? Duration.ZERO : Durations.require("--healthy-for", healthyFor);
        return new PromoteOptions(
                message,
                !noWait,
                soak,
                revertOnFailure,
                syncPrune,
                Checks.NONE,
                build().orElse(null),
                pullRequest.options(!noWait));
    }

    /** Jenkins sets all three variables, and Jenkins X the job's name and BUILD_ID. */
    private Optional<BuildIdentity> build() {
        Optional<String> number = process.variable("BUILD_NUMBER")
                .or(() -> process.variable("BUILD_ID"))
                .filter(text -> text.matches("\\d{1,9}"));
        return process.variable("JOB_NAME")
                .flatMap(job -> number.map(text -> new BuildIdentity(
                        job,
                        Integer.parseInt(text),
                        process.variable("BUILD_URL").orElse(null),
                        0)));
    }
}
