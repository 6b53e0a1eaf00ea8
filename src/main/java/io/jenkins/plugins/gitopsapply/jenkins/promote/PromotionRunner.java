package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.promote.PromoteOperation;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Executes a promotion. It first asks the targets for their repositories, so that only the credentials of those hosts are
 * resolved and sent. They are resolved again for each phase and poll, since some expire.
 */
final class PromotionRunner implements Runner {
    private final PromoteStep step;
    private final Run<?, ?> run;
    private final Supplier<BuildContext> build;
    private final RunContext context;
    private final Supplier<Checks> checks;
    private final List<String> repositories;

    /** Where the latest operation may be sent. */
    private @Nullable BuildContext place;

    /** @param repositories empty until they are known, and then filled; a Pipeline stores it */
    PromotionRunner(
            PromoteStep step,
            Run<?, ?> run,
            Supplier<BuildContext> build,
            RunContext context,
            Supplier<Checks> checks,
            List<String> repositories) {
        this.step = step;
        this.run = run;
        this.build = build;
        this.context = context;
        this.checks = checks;
        this.repositories = repositories;
    }

    @Override
    public Operation operation() {

        // Work that has moved to the controller stays there, so the console says that only once.
        place = new StepTargets(step)
                .place(place != null && place.controllerOnly() ? build.get().withoutAgent() : build.get());
        if (repositories.isEmpty()) {
            repositories.addAll(
                    step.getUrl() != null ? List.of(step.getUrl()) : findRepositories(step.operation(place)));
        }
        var git = StepRepositories.of(step, run.getParent(), repositories);
        place = git.place(place);
        return new PromotionRequest(step, place).operation(git, checks.get());
    }

    private List<String> findRepositories(PromoteOperation withoutGit) {
        withoutGit.secrets().forEach(context.secrets()::add);
        FoundRepositories found =
                call(context, FoundRepositories.class, remote -> FoundRepositories.of(withoutGit, remote));
        if (found.error() != null) {
            throw new Failure(found.error());
        }
        return found.urls();
    }

    @Override
    public <T> T call(RunContext limit, Class<T> result, AgentTask<T> task) {
        return AgentDispatcher.run(place == null ? build.get() : place, limit, result, task);
    }

    @Override
    public Optional<String> lockOwner() {
        return Optional.of(run.getFullDisplayName());
    }

    /** A failure comes back as a value, since the controller does not deserialize an agent's objects. */
    record FoundRepositories(List<String> urls, @Nullable Explanation error) {
        static FoundRepositories of(PromoteOperation operation, RunContext remote) {
            operation.secrets().forEach(remote.secrets()::add);
            try {
                return new FoundRepositories(operation.repositories(remote), null);
            } catch (Failure e) {
                return new FoundRepositories(List.of(), remote.log().explain(e));
            }
        }
    }
}
