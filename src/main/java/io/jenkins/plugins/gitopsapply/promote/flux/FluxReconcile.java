package io.jenkins.plugins.gitopsapply.promote.flux;

import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.wait.FluxDiagnoser;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitReadingOperation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The job of {@code flux reconcile --with-source}, with a wait for the commit and for the workloads. */
@Restricted(NoExternalUse.class)
public record FluxReconcile(ClusterAccess cluster, FluxSelection selection, ReconcileOptions options, GitAccess git)
        implements GitReadingOperation {

    @Override
    public List<String> secrets() {
        return git.secrets();
    }

    /** The requests of two runs do not disturb each other. */
    @Override
    public Set<String> locks(RunContext context) {
        return Set.of();
    }

    @Override
    public ReadRepositories repositories(RunContext context) {
        return options.mayReadGit()
                ? new ReconcilePlanner(this, new LiveCluster(cluster, context.silent())).repositories()
                : ReadRepositories.NONE;
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        return new ReconcilePlanner(this, new LiveCluster(cluster, context)).plan();
    }

    @Override
    public List<Object> clients(RunContext context) {
        return Stream.concat(Stream.of(this), FluxDiagnoser.with(cluster, context).stream())
                .toList();
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(ReconcileWait.class);
    }
}
