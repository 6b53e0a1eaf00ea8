package io.jenkins.plugins.gitopsapply.jenkins;

import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Executes a run on its build's agent, or on the controller where the credentials must stay there. */
@Restricted(NoExternalUse.class)
public final class AgentRunner implements Runner {
    private final String buildName;
    private final Supplier<BuildContext> build;
    private final Function<BuildContext, Operation> bind;

    /** Where the latest operation may be sent. */
    private @Nullable BuildContext place;

    /**
     * @param build finds the build's agent as it is now, or throws
     * @param bind resolves the step's credentials
     */
    public AgentRunner(Run<?, ?> run, Supplier<BuildContext> build, Function<BuildContext, Operation> bind) {
        this.buildName = run.getFullDisplayName();
        this.build = build;
        this.bind = bind;
    }

    @Override
    public Operation operation() {
        BuildContext current = build.get();
        place = current;
        return bind.apply(current);
    }

    @Override
    public <T> T call(RunContext context, Class<T> result, AgentTask<T> task) {
        return AgentDispatcher.run(place == null ? build.get() : place, context, result, task);
    }

    @Override
    public Optional<String> lockOwner() {
        return Optional.of(buildName);
    }
}
