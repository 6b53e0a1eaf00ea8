package io.jenkins.plugins.gitopsapply.argocd.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IntendedChangesTest {
    private static ObjectNode withImages(String images) {
        return (ObjectNode) Cluster.tree("spec: {source: {kustomize: {images: [" + images + "]}}}");
    }

    private static Map<String, String> meant(JsonNode base, JsonNode version) {
        var named = new HashMap<String, String>();
        IntendedChanges.of(base, List.of(version), List.of())
                .forEach((path, value) -> named.put(ObjectFields.name(path), value.asText()));
        return named;
    }

    @Test
    void anImageThatAMarkedWriteDroppedByAccidentIsNotAnIntendedRemoval() {
        ObjectNode stale = withImages("'old:1'");
        ObjectNode written = withImages("'web:2'");
        ObjectNode marked =
                IntendedChanges.mark(written, ObjectFields.of(written).differences(ObjectFields.of(stale)));
        ObjectNode base = withImages("'old:1', 'db:3'");

        assertThat(meant(base, marked))
                .isEqualTo(
                        Map.of("spec.source.kustomize.images[web]", "web:2", "spec.source.kustomize.images[old]", ""));
        assertThat(meant(base, written)).as("by another program").containsEntry("spec.source.kustomize.images[db]", "");
    }

    @Test
    void removingItsLastFieldRemovesAnObjectButAnEmptyOneStays() {
        JsonNode pruning = Cluster.tree("spec: {project: a, syncPolicy: {automated: {prune: true}}}");
        for (String next : List.of("spec: {project: a}", "spec: {project: a, syncPolicy: {automated: {}}}")) {
            ObjectFields joined =
                    ObjectFields.of(pruning).with(IntendedChanges.of(pruning, List.of(Cluster.tree(next)), List.of()));

            assertThat(joined.in(pruning).path("spec"))
                    .isEqualTo(Cluster.tree(next).path("spec"));
        }
    }
}
