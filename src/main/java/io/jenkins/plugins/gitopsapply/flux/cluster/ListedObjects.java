package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Most of an installation, read in a few requests while Git is being fetched. It only serves to find objects unchanged:
 * one that may differ is read again.
 */
@Restricted(NoExternalUse.class)
public final class ListedObjects {
    private final Map<Subject, LiveObject> objects = new HashMap<>();

    public ListedObjects(InstalledObjects installed) {
        LiveCluster live = installed.live();
        String name = installed.namespace();
        Optional<LiveObject> namespace = live.object(FluxResources.NAMESPACE, FluxResources.NAMESPACES, name);
        if (namespace.isPresent()) {
            Stream.of(
                            namespace.stream(),
                            live.object(FluxResources.SOURCE, FluxResources.SOURCES.in(name), name).stream(),
                            live
                                    .object(FluxResources.KUSTOMIZATION, FluxResources.KUSTOMIZATIONS.in(name), name)
                                    .stream(),
                            LiveCluster.ifAllowed(installed::controllers).stream()
                                    .flatMap(List::stream),
                            LiveCluster.ifAllowed(installed::support).stream().flatMap(List::stream),
                            LiveCluster.ifAllowed(installed::definitions).stream()
                                    .flatMap(List::stream))
                    .flatMap(each -> each)
                    .forEach(object -> objects.put(object.subject(), object));
        }
    }

    /** The object that a manifest declares, if it was read in that manifest's version. */
    public Optional<LiveObject> find(JsonNode manifest) {
        return Optional.ofNullable(objects.get(FluxResources.subject(Json.text(manifest, "/kind"), manifest)))
                .filter(object -> object.resource().apiVersion().equals(Json.text(manifest, "/apiVersion")));
    }

    /** The namespace or one of the two sync objects; a missing node where it does not exist. */
    public JsonNode get(Subject subject) {
        return Optional.ofNullable(objects.get(subject)).map(LiveObject::json).orElse(MissingNode.getInstance());
    }
}
