package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.ArgoCdOperation;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.argocd.FollowedSource;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitReadingOperation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Waits for applications. It starts no sync and writes nothing, and needs only the permission to get them. */
@Restricted(NoExternalUse.class)
public record WaitOperation(ArgoCdConnection connection, ApplicationSelection selection, WaitGoal goal, GitAccess git)
        implements ArgoCdOperation, GitReadingOperation {
    @Override
    public List<String> secrets() {
        return Stream.concat(connection.secrets().stream(), git.secrets().stream())
                .toList();
    }

    @Override
    public Set<String> locks(RunContext context) {
        return Set.of();
    }

    @Override
    public ReadRepositories repositories(RunContext context) {
        if (goal.revision() == null) {
            return ReadRepositories.NONE;
        }
        var client = new ArgoCdClient(connection, context.silent());
        List<JsonNode> found = selection.findExisting(client, client.readServerInfo());
        return new ReadRepositories(
                found.stream()
                        .flatMap(live -> FollowedSource.allInGit(live).stream())
                        .map(FollowedSource::repoUrl)
                        .toList(),
                found.size() >= Math.max(1, selection.names().size()));
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        if (context.options().expectPlan() != null) {
            throw Failure.invalid("A wait has no plan, so it has no " + argument("expectPlan") + ".", "Leave it out.");
        }
        var client = new ArgoCdClient(connection, context);
        ServerInfo server = client.connect();
        var awaited = new AwaitedApplication.WaitSettings(server.namespace(), server.pages(), server.user(), goal);
        Map<Subject, String> projects = selection.findExisting(client, server).stream()
                .map(live -> ApplicationFinder.id(live, server))
                .collect(Collectors.toMap(
                        ApplicationId::subject, ApplicationId::project, (first, second) -> first, LinkedHashMap::new));
        String selector = selection.selector();
        if (goal.state() == AwaitedState.DELETED
                && projects.size() < Math.max(1, selection.names().size())) {
            context.log()
                    .warn("An application that \"" + server.user() + "\" may not get counts as deleted too. "
                            + "If it should still have existed, check its name and this credential's permissions.");
        }
        Stream<Subject> subjects = selector != null
                ? projects.keySet().stream()
                : selection.names().stream().map(awaited::subject).distinct();
        List<WaitCondition> each = subjects.<WaitCondition>map(
                        subject -> AwaitedApplication.start(subject, projects.get(subject), awaited, selector != null))
                .toList();
        WaitCondition all = selector == null
                ? new AllOf(each)
                : new AwaitedSelector(selector, awaited, List.copyOf(projects.keySet()), new AllOf(each));
        return new PreparedPlan(
                Plan.of(server.url(), List.of(), List.of()), Optional.empty(), List.of(), () -> Optional.of(all));
    }

    @Override
    public List<Object> clients(RunContext context) {
        return Stream.concat(
                        ArgoCdOperation.super.clients(context).stream(), Stream.of(new CommitAncestry(git, context)))
                .toList();
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(AwaitedApplication.class, AwaitedSelector.class);
    }
}
