package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Marks;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deletion;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Field;
import java.util.ArrayList;
import java.util.List;

/** Deletes an Application as kubectl would. Argo CD's API would by default delete its workloads too, finalizer or not. */
final class ApplicationDeletion {
    private static final int MOST_NAMED = 50;

    private ApplicationDeletion() {}

    static Decision decide(Declared declared, JsonNode live) {
        Planning planning = declared.planning();
        planning.fates().put(declared.subject(), MissingNode.getInstance());
        if (live.isMissingNode()) {
            return Decision.absent(declared.subject());
        }
        List<String> finalizers = Json.strings(live.at("/metadata/finalizers"));
        boolean cascade = requireNonNullElse(planning.settings().cascade(), cascades(live));
        Json.items(live.at("/status/resources"))
                .filter(resource -> cascade && Json.text(resource, "/kind").equals(Crds.APPLICATION))
                .map(child -> Applications.subject(Json.object().set("metadata", child), planning.server()))
                .forEach(child -> planning.fates().putIfAbsent(child, MissingNode.getInstance()));
        ApplicationId id = Applications.id(live, planning.server());
        Route request = id.route()
                .with("cascade", cascade)
                .with(
                        "propagationPolicy",
                        cascade && finalizers.contains(Marks.RESOURCES_FINALIZER + "/background") ? "background" : "");
        Change change = declared.deletion(live)
                .withField(new Field("/cascade", NullNode.getInstance(), BooleanNode.valueOf(cascade)))
                .withUrl(id.page(planning.server().pages()))
                .withNotes(fate(live, cascade));
        return Decision.delete(
                change, List.of(Stage.DELETE_APPLICATIONS.write(id.subject(), () -> delete(id, request, planning))));
    }

    /** Whether an object has the finalizer that takes its resources with it. */
    static boolean cascades(JsonNode live) {
        return Json.strings(live.at("/metadata/finalizers")).stream()
                .anyMatch(each -> each.startsWith(Marks.RESOURCES_FINALIZER));
    }

    private static List<String> fate(JsonNode live, boolean cascade) {
        List<String> resources = Json.items(live.at("/status/resources"))
                .map(ApplicationState::name)
                .toList();
        var notes = new ArrayList<String>();
        notes.add(
                cascade
                        ? "Its resources are deleted with it."
                        : "Its resources are left running; cascade would delete them.");
        resources.stream()
                .limit(MOST_NAMED)
                .forEach(resource -> notes.add((cascade ? "Deletes " : "Leaves ") + resource));
        if (resources.size() > MOST_NAMED) {
            notes.add("And " + (resources.size() - MOST_NAMED) + " more.");
        }
        return notes;
    }

    private static void delete(ApplicationId id, Route request, Planning planning) {
        planning.context().retry().run(() -> {
            if (!planning.client().findOnce("read " + id.subject(), id.route()).isMissingNode()) {
                planning.client().delete("delete " + id.subject(), request);
            }
        });
        planning.watches().add(new Deletion(id.subject(), id.route()));
    }
}
