package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds what manages each of many objects, without searching all applications for each. */
final class ParentIndex {
    private final PlanningContext planning;
    private final Set<Subject> applications = new HashSet<>();

    /** By the name of a resource: the applications that have it, each with that resource alone. */
    private final Map<String, List<ParentObject>> byResource = new HashMap<>();

    ParentIndex(List<ObjectNode> all, PlanningContext planning) {
        this.planning = planning;
        for (ObjectNode application : all) {
            Subject subject = ApplicationFinder.subject(application, planning.server());
            applications.add(subject);
            for (JsonNode resource : application.at("/status/resources")) {
                ObjectNode parent = Json.object().set("spec", application.path("spec"));
                parent.withArray("/status/resources").add(resource);
                byResource
                        .computeIfAbsent(Json.text(resource, "/name"), name -> new ArrayList<>())
                        .add(new ParentObject(subject, parent));
            }
        }
    }

    /** An object that a set or a parent application has taken over still has its ownership record. In doubt, it is the parent's. */
    Optional<Subject> parentOf(JsonNode live, String kind) {
        ServerInfo server = planning.server();
        Optional<Subject> tracking = ParentObject.trackingId(live, server);
        return ParentObject.set(live, server)
                .or(() -> tracking.filter(applications::contains))
                .or(() -> byResource.getOrDefault(Json.text(live, "/metadata/name"), List.of()).stream()
                        .filter(parent -> parent.has(live, kind, server))
                        .map(ParentObject::subject)
                        .findFirst())
                .or(() -> tracking.filter(unseen -> !planning.client().may("get", "applications", "*/*")));
    }
}
