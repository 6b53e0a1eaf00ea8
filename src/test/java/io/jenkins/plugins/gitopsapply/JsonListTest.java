package io.jenkins.plugins.gitopsapply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

class JsonListTest {
    private static JsonNode parse(String text) {
        return Json.parseList(new ByteArrayInputStream(text.getBytes(UTF_8)), item -> item.path("kept"));
    }

    @Test
    void reducesEachItemAndKeepsTheRest() {
        assertThat(
                        parse(
                                "{\"a\": {\"items\": [1]}, \"items\": [{\"kept\": [1]}, {}, null, {\"kept\": 2}], \"z\": null}"))
                .isEqualTo(Json.parse("{\"a\": {\"items\": [1]}, \"items\": [[1], 2], \"z\": null}"));
        assertThat(parse("{\"items\": null}")).isEqualTo(Json.parse("{\"items\": null}"));
    }

    @Test
    void aListThatIsCutShortAnywhereIsNoList() {
        String whole = "{\"metadata\": {}, \"items\": [{\"kept\": 1}, {\"kept\": 2}]}";
        for (int length = 0; length < whole.length(); length++) {
            assertThat(parse(whole.substring(0, length)).isMissingNode())
                    .as("at %d", length)
                    .isTrue();
        }
        assertThat(parse(whole + "<html>").isMissingNode()).isTrue();
    }
}
