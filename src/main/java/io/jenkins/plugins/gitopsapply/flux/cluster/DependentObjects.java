package io.jenkins.plugins.gitopsapply.flux.cluster;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.ServedKind;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds what Kubernetes deletes along with a CRD or a namespace. */
@Restricted(NoExternalUse.class)
public record DependentObjects(LiveCluster live) {
    /** Records that Kubernetes and controllers keep for themselves. */
    private static final Set<String> RECORDS = Set.of("Event", "Endpoints", "EndpointSlice", "Lease");

    /** What Kubernetes puts in every namespace. */
    private static final Set<String> DEFAULTS = Set.of("ServiceAccount default", "ConfigMap kube-root-ca.crt");

    /** None for an object of any other kind. */
    public List<LiveObject> of(LiveObject parent) {
        return switch (parent.kind()) {
            case FluxResources.DEFINITION -> defined(parent.json(), null);
            case FluxResources.NAMESPACE -> inNamespace(parent.name());
            default -> List.of();
        };
    }

    /** @param namespace null for all */
    public List<LiveObject> defined(JsonNode definition, @Nullable String namespace) {
        String version = Json.items(definition.at("/spec/versions"))
                .filter(each -> each.path("storage").asBoolean())
                .map(each -> Json.text(each, "/name"))
                .collect(joining());
        var resource = new ApiResource(
                Json.text(definition, "/spec/group") + "/" + version,
                Json.text(definition, "/spec/names/plural"),
                namespace);
        return live.objects(Json.text(definition, "/spec/names/kind"), resource, "");
    }

    /** An object that has an owner goes with it and is not listed, nor is a controller's Pod that has lost its owner. */
    private List<LiveObject> inNamespace(String namespace) {
        List<ServedKind> kinds = live.call(Kubernetes::deletableKinds).stream()
                .filter(kind -> kind.namespaced() && !RECORDS.contains(kind.name()))
                .toList();
        return Parallel.map(
                        kinds, kind -> live.objects(kind.name(), kind.resource().in(namespace), ""))
                .stream()
                .flatMap(List::stream)
                .filter(object -> object.json().at("/metadata/ownerReferences").isEmpty())
                .filter(object -> !(object.is("Pod") && object.isPartOfFlux()))
                .filter(object -> !DEFAULTS.contains(object.kind() + " " + object.name()))
                .toList();
    }
}
