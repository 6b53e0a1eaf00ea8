package io.jenkins.plugins.gitopsapply.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Samples;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GitUrlTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            git@host:v3/o/p/r,                  ssh://git@host/v3/o/p/r
            host.example.com:/ops/fleet.git,    ssh://host.example.com/ops/fleet.git
            ssh://KEYID@host/r,                 ssh://KEYID@host/r
            ssh://git@[::1]:7999/r.git,         ssh://git@[::1]:7999/r.git
            https://token@host/My%20Project/r,  https://host/My%20Project/r
            """)
    void writesUrlsAsFluxWantsThem(String given, String written) {
        assertThat(GitUrl.parse("url", given)).hasToString(written);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "/srv/fleet.git",
                "file:///srv/fleet.git",
                "C:\\fleet",
                "git://host/r",
                "https://host",
                "https://u:hunter2@host/r",
                "ssh://host:99999/r",
                "ssh://host/100%",
                "https://[:]/r"
            })
    void refusesAnythingButARemoteRepositoryWithoutRepeatingIt(String url) {
        assertThatThrownBy(() -> GitUrl.parse("url", url))
                .isInstanceOf(Failure.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anyUrlIsReadAsItsPartsAndAGarbledOneIsRefusedOrStable() {
        Samples.forEachAcceptingSome(2_000, samples -> {
            String host = samples.pick("git.example.com", "10.0.0.7", "[::1]", "Host_1");
            String path = samples.join(3, "/ops", "/~me", "/My%20Fleet", "/v3") + samples.pick("", ".git");
            String user = samples.pick("", "git", samples.word());
            boolean scp = !host.startsWith("[") && samples.oneIn(3);
            String scheme = scp ? "ssh" : samples.pick("ssh", "https");
            int port = scp || samples.oneIn(2) ? -1 : 1 + samples.below(65_535);
            String login = user.isEmpty() ? "" : user + "@";
            String text = scp
                    ? login + host + ":" + path.substring(1)
                    : scheme + "://" + login + host + (port < 0 ? "" : ":" + port) + path;

            assertThat(GitUrl.parse("url", text))
                    .isEqualTo(new GitUrl(scheme, scheme.equals("ssh") ? user : "", host, port, path));
            Optional<GitUrl> accepted = Samples.unlessRefused(() -> GitUrl.parse("url", samples.garbled(text)));
            accepted.ifPresent(url -> {
                assertThat(GitUrl.parse("url", url.toString())).isEqualTo(url);
                assertThat(
                                url.isSsh()
                                        ? url.sshPath()
                                        : HttpUrl.get(url.toString()).encodedPath())
                        .isNotEmpty();
            });
            return accepted.isPresent();
        });
    }

    @Test
    void recognizesARepositoryOverAnotherTransport() {
        GitUrl https = GitUrl.parse("url", "https://Host/ops/fleet/");

        assertThat(GitUrl.parse("url", "git@host:ops/fleet.git").repository()).isEqualTo(https.repository());
        assertThat(GitUrl.parse("url", "git@host:ops/other.git").repository()).isNotEqualTo(https.repository());
    }
}
