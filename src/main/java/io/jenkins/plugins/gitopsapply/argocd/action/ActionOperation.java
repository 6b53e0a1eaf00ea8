package io.jenkins.plugins.gitopsapply.argocd.action;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis.ApplicationDiagnoser;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.ArgoCdOperation;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoser;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Runs one of Argo CD's resource actions on resources of an application. None runs unless all of them can.
 *
 * @param await whether to wait for the result
 */
@Restricted(NoExternalUse.class)
public record ActionOperation(ArgoCdConnection connection, ActionRequest request, boolean await)
        implements ArgoCdOperation {
    @Override
    public List<String> secrets() {
        return connection.secrets();
    }

    /** Two builds must not both find the same pause to resume. */
    @Override
    public Set<String> locks(RunContext context) {
        return locks(List.of(request.applicationSubject()), context);
    }

    @Override
    public List<Object> clients(RunContext context) {
        var client = new ArgoCdClient(connection, context);
        Diagnoser diagnoser = resource ->
                Optional.of(new ApplicationDiagnoser(client).diagnoseResource(request.applicationSubject(), resource));
        return List.of(client, diagnoser);
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(ActionWait.class);
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        var client = new ArgoCdClient(connection, context);
        ServerInfo server = client.connect();
        JsonNode application = new ApplicationSelection(List.of(request.application()), null)
                .find(client, server)
                .get(0);
        ApplicationId id = ApplicationFinder.id(application, server);
        String page = id.page(server.pages());
        ActionTree tree = context.retry().call(() -> ActionTree.read(id, client));
        List<ActionTarget> targets = request.resources().stream()
                .flatMap(wanted -> tree.select(wanted).stream())
                .map(node -> new ActionTarget(id, ResourceId.of(node), Json.text(node, "/version")))
                .distinct()
                .sorted(Comparator.comparing(target -> target.resource().toString()))
                .toList();
        List<ActionPlanner> planners = Parallel.map(targets, target -> ActionPlanner.read(target, request, client));
        var changes = new ArrayList<Change>();
        var writes = new ArrayList<Write>();
        for (ActionPlanner planner : planners) {
            Change change = planner.change(context.secrets()).withUrl(page).withNotes(notes(application));
            changes.add(change);
            if (change.action() != Change.Action.NONE) {
                // One at a time: the event that records an action does not name the resource's namespace.
                writes.add(new Write(
                        writes.size(), change.subject(), new ActionCall(planner.target(), request, client)::run));
            }
        }
        List<ActionWait> waits = planners.stream()
                .filter(planner -> await)
                .map(planner -> ActionWait.start(planner.target(), request, page, planner.live(), tree))
                .toList();
        return new PreparedPlan(
                Plan.of(server.url(), planners.stream().map(ActionPlanner::goal).toList(), changes),
                Optional.empty(),
                writes,
                () -> AllOf.of(waits));
    }

    private List<String> notes(JsonNode application) {
        boolean selfHeals = new ApplicationState(application).automated()
                && application.at("/spec/syncPolicy/automated/selfHeal").asBoolean();
        return selfHeals && request.action().equals(ActionWait.SCALE)
                ? List.of("The application has selfHeal, so Argo CD undoes this if Git sets the replicas.")
                : List.of();
    }
}
