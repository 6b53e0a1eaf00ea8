package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitReadingOperation;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Executes a step that only reads Git. It asks the operation for its repositories, so that only the credentials of those
 * hosts are resolved and sent.
 */
@Restricted(NoExternalUse.class)
public final class GitReadingRunner implements Runner {
    private final GitArguments step;
    private final Run<?, ?> run;
    private final Supplier<BuildContext> build;
    private final RunContext context;
    private final BiFunction<BuildContext, GitAccess, GitReadingOperation> bind;
    private GitReadingOperation.ReadRepositories repositories;

    /** Where the latest operation may be sent. */
    private @Nullable BuildContext place;

    /**
     * @param build gives the build as the step's other credentials may be used in it
     * @param bind resolves those credentials
     */
    public GitReadingRunner(
            GitArguments step,
            Run<?, ?> run,
            Supplier<BuildContext> build,
            RunContext context,
            BiFunction<BuildContext, GitAccess, GitReadingOperation> bind) {
        this.step = step;
        this.run = run;
        this.build = build;
        this.context = context;
        this.bind = bind;
        this.repositories = new GitReadingOperation.ReadRepositories(
                Stream.ofNullable(step.getUrl()).toList(), step.getUrl() != null);
    }

    @Override
    public Operation operation() {
        // Work that has moved to the controller stays there, so the console says that only once.
        place = place != null && place.controllerOnly() ? build.get().withoutAgent() : build.get();
        if (!repositories.complete()) {
            GitReadingOperation withoutGit = bind.apply(place, new GitAccess(null, null, List.of()));
            withoutGit.secrets().forEach(context.secrets()::add);
            repositories =
                    call(context, GitReadingOperation.ReadRepositories.class, remote -> find(withoutGit, remote));
        }
        var git = StepRepositories.of(step, run.getParent(), repositories.urls());
        place = git.place(place);
        return bind.apply(place, git.access(place));
    }

    /** The plan or the poll that follows meets the same error, and knows whether it ends the run. */
    private static GitReadingOperation.ReadRepositories find(GitReadingOperation operation, RunContext remote) {
        operation.secrets().forEach(remote.secrets()::add);
        try {
            return operation.repositories(remote);
        } catch (Failure e) {
            return new GitReadingOperation.ReadRepositories(List.of(), false);
        }
    }

    @Override
    public <T> T call(RunContext limit, Class<T> result, AgentTask<T> task) {
        return AgentDispatcher.run(place == null ? build.get() : place, limit, result, task);
    }

    @Override
    public Optional<String> lockOwner() {
        return Optional.of(run.getFullDisplayName());
    }
}
