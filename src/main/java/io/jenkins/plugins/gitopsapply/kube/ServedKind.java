package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A kind that the cluster has, with its collection across all namespaces. */
@Restricted(NoExternalUse.class)
public record ServedKind(String name, ApiResource resource, boolean namespaced) {
    /** Reads one group of the aggregated discovery document, whose versions come in order of preference. */
    static Stream<ServedKind> deletable(JsonNode group) {
        String name = Json.text(group, "/metadata/name");
        String prefix = name.isEmpty() ? "" : name + "/";
        return Json.items(group.path("versions"))
                .flatMap(version -> Json.items(version.path("resources"))
                        .filter(each -> Json.strings(each.path("verbs")).containsAll(List.of("list", "delete")))
                        .map(each -> new ServedKind(
                                Json.text(each, "/responseKind/kind"),
                                ApiResource.of(prefix + Json.text(version, "/version"), Json.text(each, "/resource")),
                                Json.text(each, "/scope").equals("Namespaced"))));
    }
}
