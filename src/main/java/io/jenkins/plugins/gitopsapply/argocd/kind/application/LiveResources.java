package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.applicationset.ApplicationSetKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The resources of an Application as they are in the cluster. Its status has only their names. */
final class LiveResources {
    private final List<JsonNode> entries;
    private final Map<ResourceId, JsonNode> objects = new HashMap<>();
    private final Map<ResourceId, Subject> children = new HashMap<>();
    private final boolean complete;

    LiveResources(JsonNode application, PlanningContext planning) {
        List<JsonNode> listed = Json.items(application.at("/status/resources")).toList();
        findChildren(listed, ApplicationFinder.subject(application, planning.server()), planning);
        this.complete = listed.size() == children.size() || readManaged(application, planning);
        // One that was never synced has nothing to delete.
        this.entries = listed.stream()
                .filter(entry -> !object(ResourceId.of(entry)).isNull())
                .toList();
    }

    /** Their entries in the application's status. */
    List<JsonNode> entries() {
        return entries;
    }

    /** A missing node where it could not be read. */
    JsonNode object(ResourceId id) {
        return objects.getOrDefault(id, MissingNode.getInstance());
    }

    /** Present for an Application, ApplicationSet or AppProject of this Argo CD. */
    Optional<Subject> child(ResourceId id) {
        return Optional.ofNullable(children.get(id));
    }

    /** Whether the annotations of all are known. */
    boolean complete() {
        return complete;
    }

    private void findChildren(List<JsonNode> listed, Subject parent, PlanningContext planning) {
        ServerInfo server = planning.server();
        Map<ResourceId, Subject> named = new HashMap<>();
        listed.stream()
                .map(ResourceId::of)
                .filter(id -> id.group().equals(ParentObject.GROUP))
                .forEach(id -> named.put(
                        id,
                        new Subject(
                                id.kind(),
                                id.name(),
                                id.namespace().equals(server.namespace()) ? null : id.namespace())));
        Map<Subject, JsonNode> applications = ApplicationFinder.observe(
                named.values().stream()
                        .filter(subject -> subject.kind().equals(ArgoCdCrds.APPLICATION))
                        .toList(),
                planning);
        named.forEach((id, subject) -> {
            JsonNode live = switch (subject.kind()) {
                case ArgoCdCrds.APPLICATION_SET ->
                    ParentObject.findIfVisible(subject, ApplicationSetKind.route(subject), planning.client());
                case ArgoCdCrds.PROJECT ->
                    ParentObject.findIfVisible(subject, ApiRoute.to("projects", subject.name()), planning.client());
                default -> applications.getOrDefault(subject, MissingNode.getInstance());
            };
            // Without the tracking id, the resource is one of the same name in another cluster, or is not synced yet.
            if (ParentObject.tracking(live, server).anyMatch(parent.qualifiedName()::equals)) {
                objects.put(id, live);
                children.put(id, subject);
            }
        });
    }

    /** An application that cannot be compared has no such list, and must be deletable all the same. */
    private boolean readManaged(JsonNode application, PlanningContext planning) {
        ApplicationId id = ApplicationFinder.id(application, planning.server());
        try {
            planning.client()
                    .getOnce("read the resources of " + id.subject(), id.route().below("managed-resources"))
                    .path("items")
                    .forEach(item ->
                            objects.putIfAbsent(ResourceId.of(item), Json.parse(Json.text(item, "/liveState"))));
            return true;
        } catch (ApiError | TransientFailure e) {
            return false;
        }
    }
}
