package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis.ApplicationDiagnoser;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An operation on one Argo CD. */
@Restricted(NoExternalUse.class)
public interface ArgoCdOperation extends Operation {
    ArgoCdConnection connection();

    @Override
    default Set<String> locks(List<Subject> objects, RunContext context) {
        String server = new ArgoCdClient(connection(), context).configuredUrl();
        return objects.stream()
                .map(subject -> ServerInfo.lockName(server, subject.kind(), subject.name()))
                .collect(Collectors.toSet());
    }

    @Override
    default List<Object> clients(RunContext context) {
        var client = new ArgoCdClient(connection(), context);
        return List.of(client, new ApplicationDiagnoser(client), new ListedApplications(connection(), client));
    }

    @Override
    default List<Class<?>> conditionTypes() {
        return List.of(
                DeployWait.class,
                RollbackWait.class,
                RollbackToHistory.class,
                DeletionWait.class,
                GenerationWait.class,
                ChildrenWait.class);
    }

    @Override
    default JsonNode migrateWait(JsonNode stored) {
        return ArgoCdWaitMigration.fromFormat1(stored);
    }
}
