package io.jenkins.plugins.gitopsapply.review.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import org.junit.jupiter.api.Test;

class SetReviewTest {
    private static final String CALLS_OUT =
            "{'scmProvider': {'gitea': {'api': '{{url}}', 'tokenRef': {'secretName': 'token'}}}}";

    private static JsonNode set(String key, String generators) {
        return Json.parse("{'spec': {'%s': [%s]}}".formatted(key, generators).replace('\'', '"'));
    }

    private static String matrix(String url) {
        return "{'matrix': {'generators': [{'list': {'elements': [{'url': '" + url + "'}]}}, " + CALLS_OUT + "]}}";
    }

    @Test
    void aRequestCannotChooseTheAddressThatAGeneratorSendsASecretTo() {
        JsonNode harmless =
                set("generators", "{'matrix': {'generators': [{'clusters': {}}, {'git': {'revision': 'HEAD'}}]}}");
        JsonNode live = set("generators", matrix("https://git.example.com"));

        assertThat(SetReview.mayBeRun(harmless, live)).isTrue();
        assertThat(SetReview.mayBeRun(live, live)).isTrue();
        assertThat(SetReview.mayBeRun(live, harmless)).as("inside a matrix").isFalse();
        assertThat(SetReview.mayBeRun(set("Generators", CALLS_OUT), harmless))
                .as("in another case")
                .isFalse();
        assertThat(SetReview.mayBeRun(set("generators", matrix("https://other.example.com")), live))
                .as("through a parameter")
                .isFalse();
    }
}
