package io.jenkins.plugins.gitopsapply.review.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class RandomValuesTest {
    private static final int ROUNDS = 20;

    private final Random random = new Random(1);

    private String base64(int bytes, Base64.Encoder encoder) {
        byte[] value = new byte[bytes];
        random.nextBytes(value);
        return encoder.encodeToString(value);
    }

    /** @param render 0 to 3: the base twice, then the head twice */
    private String value(String function, int render) {
        return switch (function) {
            case "word", "long" ->
                random.ints(function.equals("word") ? 8 : 16, 'a', 'z' + 1)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                        .toString();
            case "base64" -> base64(32, Base64.getEncoder());
            case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
            case "pem" ->
                "-----BEGIN CERTIFICATE-----\\n"
                        + base64(300 + random.nextInt(60), Base64.getMimeEncoder())
                                .replace("\r\n", "\\n") + "\\n-----END CERTIFICATE-----";
            default -> function.split(";", -1)[render];
        };
    }

    /** @param resources each is NAME=DATA, with a function in angle brackets for each random value */
    private List<JsonNode> render(String resources, int render) {
        return Stream.of(Pattern.compile("<(.*?)>")
                        .matcher(resources)
                        .replaceAll(found -> value(found.group(1), render).replace("\\", "\\\\"))
                        .split(" & ", -1))
                .map(resource -> resource.split("=", 2))
                .<JsonNode>map(
                        resource -> Cluster.tree("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}"
                                .formatted(resource[0], resource[1])))
                .toList();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/review/random.csv", delimiter = '|', quoteCharacter = '`')
    void leavesOutOnlyWhatIsRandomOnBothSides(String twice, String before, String after, String expected) {
        for (int round = 0; round < ROUNDS; round++) {
            var diff = new ManifestDiff(render(before, 0), render(after, 2), "shop", new IgnoredPaths(List.of()));

            diff.discountRandom(
                    Optional.of(render(before, 1)).filter(any -> !twice.equals("head")),
                    () -> Optional.of(render(after, 3)).filter(any -> !twice.equals("base")));

            assertThat(diff.changed().stream()
                            .map(resource -> resource.action().word() + " "
                                    + resource.id().name() + " "
                                    + Json.scalars(resource.after().path("data")).values().stream()
                                            .map(JsonNode::asText)
                                            .toList())
                            .toList()
                            .toString()
                            .replace("\n", "\\n"))
                    .matches(Pattern.quote(expected).replace("…", "\\E.*\\Q"));
        }
    }
}
