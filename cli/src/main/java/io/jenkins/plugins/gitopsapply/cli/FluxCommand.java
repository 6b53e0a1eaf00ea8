package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.flux.Choices;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.kube.Machine;
import io.jenkins.plugins.gitopsapply.report.Action;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code flux plan}, {@code apply} and {@code destroy}, with the flags of {@code flux bootstrap git}. */
@Command(sortOptions = false, abbreviateSynopsis = true, showDefaultValues = true)
abstract class FluxCommand implements Callable<Integer> {
    private final Shell shell;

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

    @Mixin
    Invocation invocation;

    FluxCommand(Shell shell) {
        this.shell = shell;
    }

    static CommandLine group(Shell shell) {
        return new CommandLine(new Group())
                .addSubcommand("plan", new PlanCommand(shell))
                .addSubcommand("apply", new ApplyCommand(shell))
                .addSubcommand("destroy", new DestroyCommand(shell));
    }

    abstract Action action();

    @Override
    public Integer call() {
        return invocation.run(
                shell,
                action(),
                () -> new FluxBootstrap(
                        Kubeconfig.discover(
                                kubeconfig,
                                context,
                                new Machine(shell.directory().toString(), shell.environment())),
                        git.remote(shell),
                        git.commits(shell),
                        install.sync(shell),
                        git.pull(shell, install.registryLogin(shell)),
                        install.release(shell),
                        install.installation(),
                        new Choices(!noWait, adopt, keepNamespace, keepGitFiles)));
    }

    @Command(description = "Plan, apply or destroy a Flux installation and its files in Git.")
    static final class Group {}

    @Command(description = "Show what apply would do, and write nothing.")
    static final class PlanCommand extends FluxCommand {
        @Option(names = "--destroy", description = "Show what destroy would do instead.")
        boolean destroy;

        PlanCommand(Shell shell) {
            super(shell);
        }

        @Override
        Action action() {
            return destroy ? Action.PLAN_DESTROY : Action.PLAN;
        }
    }

    @Command(description = "Commit Flux's files, install it, and wait until it has synced them.")
    static final class ApplyCommand extends FluxCommand {
        ApplyCommand(Shell shell) {
            super(shell);
        }

        @Override
        Action action() {
            return Action.APPLY;
        }
    }

    @Command(description = "Remove Flux and its files. What it deployed keeps running.")
    static final class DestroyCommand extends FluxCommand {
        DestroyCommand(Shell shell) {
            super(shell);
        }

        @Override
        Action action() {
            return Action.DESTROY;
        }
    }
}
