package io.jenkins.plugins.gitopsapply.argocd.schema;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.TreeDiff;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class IgnoreRuleTest {
    /** A tree in which every leaf says whose it is. Both sides have the same shape. */
    private static JsonNode tree(Samples samples, int depth, String path, String dotted, Map<String, String> leaves) {
        if (depth == 0 || samples.oneIn(5)) {
            leaves.put(path, dotted);
            return TextNode.valueOf("ours");
        }
        if (samples.oneIn(3)) {
            ArrayNode list = Json.array();
            for (int i = 0; i < 3; i++) {
                String step = samples.oneIn(2) ? "[" + i + "]" : "[name=item." + i + "]";
                list.addObject()
                        .put("name", "item." + i)
                        .set(
                                "value",
                                tree(samples, depth - 1, path + "/" + i + "/value", dotted + step + ".value", leaves));
            }
            return list;
        }
        ObjectNode object = Json.object();
        for (String key : List.of(samples.word(), "a/b~" + samples.word())) {
            object.set(key, tree(samples, depth - 1, Json.pointer(path, key), dotted + "." + key, leaves));
        }
        return object;
    }

    @Test
    void eitherSpellingOfAPathKeepsThatLiveValueAndNoOther() {
        Samples.forEach(500, samples -> {
            var leaves = new LinkedHashMap<String, String>();
            ObjectNode declared = Json.object().set("spec", tree(samples, 4, "/spec", "spec", leaves));
            JsonNode live = Json.mapText(declared, text -> text.replace("ours", "theirs"));
            String pointer = samples.pick(List.copyOf(leaves.keySet()));

            for (String spelling : List.of(pointer, requireNonNull(leaves.get(pointer)))) {
                ObjectNode kept = declared.deepCopy();
                new IgnoreRule(spelling).keepLive(kept, live);
                assertThat(TreeDiff.of(declared, kept))
                        .as(spelling)
                        .extracting(TreeDiff.Difference::path)
                        .containsExactly(pointer);

                ObjectNode erased = declared.deepCopy();
                new IgnoreRule(spelling).erase(erased);
                new IgnoreRule(spelling).erase(kept);
                assertThat(kept).isEqualTo(erased).isNotEqualTo(declared);
            }
        });
    }

    @Test
    void aGarbledPathIsRefusedOrLeavesAnUnchangedObjectAlone() {
        JsonNode live =
                Cluster.tree("spec: {sources: [{name: a, helm: {parameters: [{name: b, value: c}]}}, {path: d}]}");
        Samples.forEachAcceptingSome(2_000, samples -> {
            String path = samples.garbled(samples.pick(
                    "/spec/sources/0/helm/parameters[name=b]", "spec.sources[*].path", "spec.sources[name=a].helm"));
            Optional<IgnoreRule> accepted = Samples.unlessRefused(() -> new IgnoreRule(path));
            accepted.ifPresent(rule -> {
                ObjectNode declared = live.deepCopy();
                rule.keepLive(declared, live);
                assertThat(declared).as(path).isEqualTo(live);
            });
            return accepted.isPresent();
        });
    }
}
