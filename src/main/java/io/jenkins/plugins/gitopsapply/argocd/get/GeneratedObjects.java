package io.jenkins.plugins.gitopsapply.argocd.get;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which objects an ApplicationSet or a parent application manages. It lists the applications at most once. */
final class GeneratedObjects {
    private final PlanningContext planning;
    private @Nullable Map<String, ParentObject> applications;

    GeneratedObjects(PlanningContext planning) {
        this.planning = planning;
    }

    boolean has(JsonNode object) {
        String kind = Json.text(object, "/kind");
        ServerInfo server = planning.server();
        return ApplicationSetState.parentOf(object).isPresent()
                || ParentObject.tracking(object, server)
                        .flatMap(name -> Stream.ofNullable(applications().get(name)))
                        // Without an application that manages itself, nothing in an export would create its children.
                        .filter(parent -> !parent.object().at("/metadata/uid").equals(object.at("/metadata/uid")))
                        .anyMatch(parent -> parent.has(object, kind, server));
    }

    private Map<String, ParentObject> applications() {
        if (applications == null) {
            applications = ApplicationFinder.list(ObjectQuery.ALL, planning).stream()
                    .map(live -> new ParentObject(ApplicationFinder.subject(live, planning.server()), live))
                    .collect(Collectors.toMap(parent -> parent.subject().qualifiedName(), parent -> parent));
        }
        return applications;
    }
}
