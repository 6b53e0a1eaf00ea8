package io.jenkins.plugins.gitopsapply.flux.kustomize;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random patches of both sorts; the real kustomize says what they mean. */
class RandomPatchTest {
    private static final JsonNode DEPLOYMENT = Cluster.tree("""
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {a/b: c}}, spec: {replicas: 1, template: {spec: {
              containers: [{name: one, args: [a, b], env: [{name: A, value: a}, {name: B, value: b}]}, {name: two, image: x}],
              nodeSelector: {os: linux}}}}}""");
    private static final String POD = "/spec/template/spec/";

    @TempDir
    Path folder;

    private static JsonNode operations(Samples samples) {
        Supplier<String> path = () -> samples.oneIn(6)
                ? samples.pick("/metadata/labels/a~1b", "/metadata/labels/new", "/spec/absent/deep")
                : POD
                        + samples.pick(
                                "containers/0/args/-",
                                "containers/0/args/0",
                                "containers/0/args/1",
                                "containers/0/args/5",
                                "containers/0/env/1/value",
                                "containers/1/image",
                                "nodeSelector/os",
                                "nodeSelector/disk");
        ArrayNode operations = Json.array();
        for (int count = 1 + samples.below(2); count > 0; count--) {
            operations
                    .addObject()
                    .put("op", samples.pick("add", "add", "replace", "remove", "copy", "move", "test"))
                    .put("path", path.get())
                    .put("from", POD + samples.pick("containers/0/args/0", "containers/1/image"))
                    .put("value", samples.pick("a", "x", "linux"));
        }
        return operations;
    }

    private static JsonNode partialObject(Samples samples) {
        String env = samples.pick(
                "{name: B, value: new}",
                "{name: C, value: c}",
                "{name: A, $patch: delete}",
                "{name: C, value: c}, {name: A, value: z}");
        String container = samples.pick(
                "{name: one, env: [" + env + "]}",
                "{name: one, args: [z]}",
                "{name: two, $patch: delete}",
                "{name: three, image: z}",
                "{name: two, image: null}");
        String selector = samples.pick(
                "{disk: ssd}", "null", "{os: null, disk: ssd}", "{$patch: replace, disk: ssd}", "{$patch: delete}");
        return Cluster.tree(
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [%s], nodeSelector: %s}}}}"
                        .formatted(container, selector));
    }

    @Test
    void aPatchIsAppliedOrRefusedAsKustomizeDoes() {
        var built = new HashSet<Boolean>();
        Samples.forEach(30, samples -> {
            ObjectNode kustomization = Json.object();
            kustomization.putArray("resources").add("web.yaml");
            kustomization
                    .putArray("patches")
                    .addObject()
                    .put("patch", YamlText.of(samples.oneIn(3) ? partialObject(samples) : operations(samples)))
                    .putObject("target")
                    .put("kind", "Deployment");
            Map<String, String> files = Map.of(
                    "flux/web.yaml", YamlText.of(DEPLOYMENT), "flux/kustomization.yaml", YamlText.of(kustomization));
            Program real = Program.run(
                    files.getOrDefault("flux/kustomization.yaml", ""),
                    "bash",
                    "-ec",
                    "cd \"$0\"; cat >kustomization.yaml; echo \"$1\" >web.yaml; kustomize build",
                    folder.toString(),
                    YamlText.of(DEPLOYMENT));

            Optional<JsonNode> ours = Samples.unlessRefused(() -> new Kustomize(
                            path -> Optional.ofNullable(files.get(path)).map(text -> InputText.of(path, text)))
                    .build("flux")
                    .get(0));

            // Where it is to copy what is not there, kustomize writes a null, and the plugin refuses.
            boolean sound = real.exitCode() == 0 && !real.output().contains("null");
            assertThat(ours)
                    .as("%s%s", YamlText.of(kustomization), real.errors())
                    .isEqualTo(sound ? Optional.of(Cluster.tree(real.output())) : Optional.empty());
            built.add(ours.isPresent());
        });
        assertThat(built).hasSize(2);
    }
}
