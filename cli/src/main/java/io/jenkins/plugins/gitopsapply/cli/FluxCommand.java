package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.flux.BootstrapOptions;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code flux plan}, {@code apply} and {@code destroy}, with the flags of {@code flux bootstrap git}. */
@Command(sortOptions = false, abbreviateSynopsis = true, showDefaultValues = true)
final class FluxCommand implements Callable<Integer> {
    private final ProcessEnvironment process;
    private final ActionCommand verb;

    @Mixin
    FluxGitFlags git;

    @Mixin
    FluxInstallFlags install;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Default: $$KUBECONFIG, ~/.kube/config, then the Pod's service account.")
    @Nullable
    String kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context.")
    @Nullable
    String context;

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

    static CommandLine group(ProcessEnvironment process) {
        Function<ActionCommand, Object> command = verb -> new FluxCommand(process, verb);
        return new CommandLine(new FluxGroup())
                .addSubcommand("plan", ActionCommand.plan(command))
                .addSubcommand(
                        "apply",
                        ActionCommand.command(
                                RunAction.APPLY,
                                "Commit Flux's files, install it, and wait until it has synced them.",
                                command))
                .addSubcommand(
                        "destroy",
                        ActionCommand.command(
                                RunAction.DESTROY,
                                "Remove Flux and its files. What it deployed keeps running.",
                                command));
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                verb.action(),
                () -> new FluxBootstrap(
                        Kubeconfig.discover(kubeconfig, context, process.machine()),
                        git.remote(process),
                        git.commits(process),
                        install.sync(process),
                        git.pull(process, install.registryLogin(process)),
                        install.release(process),
                        install.installation(),
                        new BootstrapOptions(!noWait, adopt, keepNamespace, keepGitFiles, deleteUserObjects)));
    }

    @Command(description = "Plan, apply or destroy a Flux installation and its files in Git.")
    static final class FluxGroup {}
}
