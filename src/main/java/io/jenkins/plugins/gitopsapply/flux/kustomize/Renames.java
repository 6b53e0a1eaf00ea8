package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code namePrefix} and {@code nameSuffix}, and the earlier names by which later patches still find an object. */
final class Renames {
    private static final Set<String> NEVER_RENAMED = Set.of("Namespace", "CustomResourceDefinition", "APIService");

    /** kustomize follows references to these from a great many fields. */
    private static final Pattern OFTEN_NAMED = Pattern.compile(
            "ConfigMap|Secret|(Cluster)?Role|ServiceAccount|PersistentVolume(Claim)?|(Storage|Priority|Ingress)Class|ValidatingAdmissionPolicy");

    /** The kinds in which kustomize follows a reference to a workload or a Service. */
    private static final Pattern NAMING = Pattern.compile(
            "HorizontalPodAutoscaler|StatefulSet|Ingress|APIService|(Mutating|Validating)WebhookConfiguration");

    private final IdentityHashMap<JsonNode, Renamed> renamed = new IdentityHashMap<>();

    void apply(KustomizationValue setting, UnaryOperator<String> rename, List<ObjectNode> objects) {
        for (ObjectNode object : setting.text().isEmpty() ? List.<ObjectNode>of() : objects) {
            ObjectName old = ObjectName.of(object);
            if (OFTEN_NAMED.matcher(old.kind()).matches()) {
                throw setting.failure(
                        "this would rename " + old + " and every reference to it, which is not supported.",
                        "Delete the copy with a patch, as Flux's guide to sharding does, or write the name on the object itself.");
            }
            if (!NEVER_RENAMED.contains(old.kind())) {
                renamed.put(object, new Renamed(setting, names(object)));
                object.withObjectProperty("metadata").put("name", rename.apply(old.name()));
            }
        }
    }

    /** The original name first, and the present one last. */
    List<String> names(JsonNode object) {
        return Stream.concat(
                        Stream.ofNullable(renamed.get(object)).flatMap(each -> each.earlier().stream()),
                        Stream.of(ObjectName.of(object).name()))
                .toList();
    }

    ObjectNode copy(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        Optional.ofNullable(renamed.get(object)).ifPresent(names -> renamed.put(copy, names));
        return copy;
    }

    /** Refuses a finished build in which kustomize might change a reference to a renamed object. */
    void checkReferences(List<ObjectNode> objects) {
        for (ObjectNode object : objects) {
            Renamed earlier = renamed.get(object);
            if (earlier != null) {
                objects.stream()
                        .filter(other ->
                                NAMING.matcher(ObjectName.of(other).kind()).matches())
                        .filter(other -> references(other).anyMatch(earlier.earlier()::contains))
                        .findFirst()
                        .ifPresent(other -> {
                            throw earlier.setting()
                                    .failure(
                                            "this renames " + ObjectName.of(object) + ", whose old name "
                                                    + ObjectName.of(other) + " refers to, which is not supported.",
                                            "Move that object out of the folder with Flux's manifests.");
                        });
            }
        }
    }

    private static Stream<String> references(JsonNode object) {
        return Stream.of("scaleTargetRef", "service", "serviceName")
                .flatMap(field -> object.findValues(field).stream())
                .map(reference -> reference.isObject() ? Json.text(reference, "/name") : reference.asText());
    }

    private record Renamed(KustomizationValue setting, List<String> earlier) {}
}
