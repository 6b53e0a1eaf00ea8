package io.jenkins.plugins.gitopsapply.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import okhttp3.mockwebserver.MockResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only GitHub does. */
class GitHubApiTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | 0  | {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}
            403 | 99 | {"message": "You have exceeded a secondary rate limit."}
            422 | 99 | {"message": "Validation Failed", "errors": [{"message": "was submitted too quickly"}]}
            """)
    void pausesForEachFormOfThrottling(int status, int remaining, String body) throws IOException {
        try (var host = new GitHubStandIn()) {
            PullRequests requests = host.once(host.token());
            host.answerNext(answer(status, remaining, body));

            assertThatThrownBy(() -> requests.comment(1, "key", "Text")).isInstanceOf(Throttled.class);
            assertThatThrownBy(() -> requests.read(1)).isInstanceOf(Throttled.class);
            assertThat(host.requestCount()).isEqualTo(1);
        }
    }

    @Test
    void takesNoOtherAnswerForThrottling() throws IOException {
        try (var host = new GitHubStandIn()) {
            PullRequests requests = host.once(host.token());

            host.answerNext(answer(200, 0, "{\"number\": 1}"));
            assertThat(requests.read(1).number())
                    .as("the last request that is allowed")
                    .isEqualTo(1);

            host.answerNext(answer(422, 99, "{\"message\": \"Validation Failed\"}"));
            assertThatThrownBy(() -> requests.update(1, "", ""))
                    .isNotInstanceOf(Throttled.class)
                    .hasMessageContaining("Validation Failed");
        }
    }

    private static MockResponse answer(int status, int remaining, String body) {
        return new MockResponse()
                .setResponseCode(status)
                .setHeader("X-RateLimit-Remaining", remaining)
                .setBody(body);
    }
}
