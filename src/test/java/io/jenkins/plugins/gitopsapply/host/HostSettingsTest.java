package io.jenkins.plugins.gitopsapply.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import okhttp3.HttpUrl;
import okhttp3.mockwebserver.MockResponse;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a credential is sent, and where it is not. */
class HostSettingsTest {
    private static final GitCredential TOKEN = new GitCredential.Bearer("the-token");

    private static PullRequests connect(
            String kind, String url, @Nullable String apiUrl, @Nullable GitCredential credential) {
        var remote = new GitRemote(url, credential, new HostTrust(null, false, "", false, List.of()), null);
        return new HostSettings(GitHostKind.parse("kind", kind), apiUrl, null, false)
                .pullRequestsForPoll(remote, Deadline.after(Duration.ofMinutes(1)));
    }

    /** No request is made. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            auto | https://GitHub.com/shop/config.git | | https://api.github.com/repos/shop/config/pulls/1
            auto | ssh://git@ssh.github.com:443/shop/config | | https://api.github.com/repos/shop/config/pulls/1
            auto | shop@shop.ghe.com:shop/config.git | | https://api.shop.ghe.com/repos/shop/config/pulls/1
            github | git@alias:shop/config.git | https://api.github.com/ | https://api.github.com/repos/shop/config/pulls/1
            github | https://github.com.example/shop/config | | https://github.com.example/api/v3/repos/shop/config/pulls/1
            github | git@git.example:shop/config | web.example:8443/api/v3 | https://web.example:8443/api/v3/repos/shop/config/pulls/1
            auto | git@gitlab.com:shop/team/config.git | | https://gitlab.com/api/v4/projects/shop%2Fteam%2Fconfig/merge_requests/1
            gitlab | git@git.example:lab/config | https://git.example/lab | https://git.example/lab/api/v4/projects/lab%2Fconfig/merge_requests/1
            auto | https://codeberg.org/shop/config/ | | https://codeberg.org/api/v1/repos/shop/config/pulls/1
            gitea | https://git.example:3000/gitea/shop/a%3Fb.git | | https://git.example:3000/gitea/api/v1/repos/shop/a%3Fb/pulls/1
            auto | git@bitbucket.org:shop/config.git | | https://api.bitbucket.org/2.0/repositories/shop/config/pullrequests/1
            bitbucket-cloud | https://git.example/shop/config | | https://git.example/2.0/repositories/shop/config/pullrequests/1
            bitbucket-data-center | ssh://git@git.example:7999/shop/config.git | | https://git.example/rest/api/1.0/projects/shop/repos/config/pull-requests/1
            bitbucket-data-center | https://git.example/bb/scm/shop/config.git | https://api.example/bb/rest/api/latest | https://api.example/bb/rest/api/1.0/projects/shop/repos/config/pull-requests/1
            auto | https://org@dev.azure.com/org/shop/_git/config | | https://dev.azure.com/org/shop/_apis/git/repositories/config/pullrequests/1
            auto | https://dev.azure.com/org/_git/shop | | https://dev.azure.com/org/shop/_apis/git/repositories/shop/pullrequests/1
            auto | git@ssh.dev.azure.com:v3/org/My%20Shop/config | | https://dev.azure.com/org/My%20Shop/_apis/git/repositories/config/pullrequests/1
            auto | https://org.visualstudio.com/shop/_git/config | | https://org.visualstudio.com/shop/_apis/git/repositories/config/pullrequests/1
            azure-devops | ssh://tfs.example:22/tfs/Main/shop/_git/config | | https://tfs.example/tfs/Main/shop/_apis/git/repositories/config/pullrequests/1
            """)
    void findsTheApiOfARepository(String kind, String url, @Nullable String apiUrl, String expected) {
        HttpUrl found = ((HostApi) connect(kind, url, apiUrl, TOKEN))
                .pullUrl(1)
                .query(null)
                .build();

        assertThat(found).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            auto | https://git.example/shop/config | | Set `gitHostKind` to one of: gitea, github
            other | https://github.com/shop/config | | which kind of Git host
            github | https://git.example/shop/x/other/config | | OWNER/REPOSITORY
            gitea | https://git.example/shop/x/other/config | https://git.example | is not a repository of the API
            gitea | https://git.example/shop/%2e%2e/other/config | | without . or ..
            gitea | https://git.example/config | | OWNER/REPOSITORY
            gitea | https://git.example/shop/config | http://git.example | plain HTTP
            gitea | https://git.example/shop/config | https://me:the-token@git.example | `apiUrl` is not the URL
            bitbucket-data-center | https://git.example/projects/shop/repos/config | | scm/PROJECT/REPOSITORY
            azure-devops | https://git.example/org/shop/config | | _git/REPOSITORY
            """)
    void refusesAnAddressBeforeAnyRequest(String kind, String url, @Nullable String apiUrl, String expected) {
        assertThatThrownBy(() -> connect(kind, url, apiUrl, TOKEN))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(expected)
                .hasMessageNotContaining("the-token");
    }

    @Test
    void anSshKeyIsNotEnough() {
        assertThatThrownBy(() ->
                        connect("auto", "git@github.com:shop/config", null, new GitCredential.SshKey("git", "key", "")))
                .hasMessageContainingAll("only an SSH key", "`apiCredentialsId`");
    }

    @Test
    void noLinkOrRedirectTakesTheCredentialToAnotherServer() throws IOException {
        try (var host = new GitHubStandIn();
                var other = new GitHubStandIn()) {
            PullRequests requests = host.once(host.token());
            String elsewhere = other.origin() + "/api/v3/repos/shop/config/pulls";

            host.answerNext(
                    new MockResponse().setBody("[]").setHeader("Link", "<" + elsewhere + "?page=2>; rel=\"next\""));
            assertThat(requests.findOpen("change", "main")).isEmpty();
            assertThat(host.requestCount()).isEqualTo(2);

            host.answerNext(new MockResponse().setResponseCode(301).setHeader("Location", elsewhere + "/1"));
            assertThatThrownBy(() -> requests.read(1)).hasMessageContainingAll("a redirect", "current URL");
            assertThat(other.requestCount()).isZero();
        }
    }

    @Test
    void anAnswerThatIsNoPullRequestIsNotTakenForOne() throws IOException {
        try (var host = new GitHubStandIn()) {
            PullRequests requests = host.once(host.token());
            for (String body : List.of("<html>Sign in</html>", "", "{}", "[]")) {
                host.answerNext(new MockResponse().setBody(body));
                assertThatThrownBy(() -> requests.read(1)).hasMessageContaining("`apiUrl`");
            }

            host.answerNext(host.error(422, "No such token:\n" + host.token()));
            assertThatThrownBy(() -> requests.read(1)).hasMessageContaining("(HTTP 422: No such token: ****)");
        }
    }

    @Test
    void aCallThatRetriesWaitsForTheEndOfAPause() throws IOException {
        try (var host = new GitLabStandIn()) {
            host.answerNext(host.throttling(Duration.ofSeconds(1)));

            assertThat(host.retrying().findOpen("change", "main")).isEmpty();
            assertThat(host.requestCount()).isEqualTo(2);
        }
    }
}
