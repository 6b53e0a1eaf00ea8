package io.jenkins.plugins.gitopsapply.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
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
                "ssh://host:99999/r"
            })
    void refusesAnythingButARemoteRepositoryWithoutRepeatingIt(String url) {
        assertThatThrownBy(() -> GitUrl.parse("url", url))
                .isInstanceOf(Failure.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void knowsARepositoryUnderAnotherTransport() {
        GitUrl https = GitUrl.parse("url", "https://Host/ops/fleet/");

        assertThat(https.sameRepository(GitUrl.parse("url", "git@host:ops/fleet.git")))
                .isTrue();
        assertThat(https.sameRepository(GitUrl.parse("url", "git@host:ops/other.git")))
                .isFalse();
    }
}
