package io.jenkins.plugins.gitopsapply.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("concurrent")
class KubeconfigParsingTest {
    private static final List<String> NAMES = List.of("prod", "arn:aws:eks:eu/x", "me@gke", "a b", "010");

    private static String file(Samples samples, String own) {
        ObjectNode config = Json.object().put("apiVersion", "v1").put("kind", "Config");
        if (own.equals("b") || samples.oneIn(2)) {
            config.put("current-context", samples.pick(NAMES));
        }
        for (String name : NAMES) {
            // The last file has every name, so that each reference leads somewhere.
            BooleanSupplier defined = () -> own.equals("b") || samples.oneIn(2);
            if (defined.getAsBoolean()) {
                entry(config, "cluster", name).put("server", "https://localhost:" + (1 + samples.below(9_999)));
            }
            if (defined.getAsBoolean()) {
                entry(config, "user", name).put("token", own + samples.word());
            }
            if (defined.getAsBoolean()) {
                entry(config, "context", name)
                        .put("cluster", samples.pick(NAMES))
                        .put("user", samples.pick(NAMES))
                        .put("namespace", samples.pick("", "shop"));
            }
        }
        return samples.oneIn(2) ? Json.pretty(config) : YamlText.of(config);
    }

    private static ObjectNode entry(ObjectNode config, String kind, String name) {
        return config.withArrayProperty(kind + "s")
                .addObject()
                .put("name", name)
                .putObject(kind);
    }

    private static List<String> meaning(KubeConnection connection) {
        KubeLogin.Identity identity = connection.login().identity(Deadline.after(Duration.ofMinutes(1)));
        return List.of(connection.endpoint().url(), String.valueOf(identity.authorization()), connection.namespace());
    }

    @Test
    void severalFilesMeanWhatTheyMeanToKubectl(@TempDir Path folder) {
        Samples.forEach(12, samples -> {
            Stream.of("a", "b")
                    .forEach(name -> Program.run(file(samples, name), "tee", folder + "/" + name)
                            .succeeded());
            Map<String, String> environment = Map.of("KUBECONFIG", folder + "/a:" + folder + "/b");

            JsonNode theirs = Json.parse(Program.run(
                            environment, "", List.of("kubectl", "config", "view", "--minify", "--raw", "-o", "json"))
                    .succeeded());

            assertThat(meaning(Kubeconfig.discover(null, null, new LocalAccess(folder.toString(), environment))
                            .connection()))
                    .containsExactly(
                            Json.text(theirs, "/clusters/0/cluster/server"),
                            "Bearer " + Json.text(theirs, "/users/0/user/token"),
                            theirs.at("/contexts/0/context/namespace").asText("default"));
        });
    }

    @Test
    void aGarbledOneIsReadOrRefusedWithoutShowingItsToken() {
        String kubeconfig = """
                current-context: a
                contexts: [{name: a, context: {cluster: a, user: a}}]
                clusters: [{name: a, cluster: {server: 'https://localhost:6443', proxy-url: 'http://localhost:1', certificate-authority-data: QUJD}}]
                users:
                - name: a
                  user:
                    token: hush-hush
                """;
        Samples.forEachAcceptingSome(2_000, samples -> {
            var garbled =
                    new Kubeconfig(List.of(InputText.of("kubeconfig", samples.garbled(kubeconfig))), null, null, null);
            try {
                assertThat(meaning(garbled.connection()).get(0)).startsWith("http");
                return true;
            } catch (Failure e) {
                assertThat(e.getMessage()).doesNotContain("hush-hush");
                return false;
            }
        });
    }
}
