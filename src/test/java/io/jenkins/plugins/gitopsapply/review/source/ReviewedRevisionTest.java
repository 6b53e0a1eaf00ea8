package io.jenkins.plugins.gitopsapply.review.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewedRevisionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://github.com/shop/config/pull/7                                        | https://github.com/shop/config                     | ssh://git@ssh.github.com:443/Shop/config.git
            https://git.example.com:3000/shop/config/pulls/7                             | https://git.example.com:3000/shop/config           | http://ci:p%40ss@GIT.example.com/shop/config.git/
            https://gitlab.com/shop/ops/config/-/merge_requests/7                        | https://gitlab.com/shop/ops/config                 | git@gitlab.com:shop/ops/config.git
            https://bitbucket.org/shop/config/pull-requests/7                            | https://bitbucket.org/shop/config                  | https://ann@bitbucket.org/shop/config.git
            https://example.com/bb/projects/SHOP/repos/config/pull-requests/7/overview   | https://example.com/bb/scm/shop/config.git         | ssh://git@example.com:7999/shop/config.git
            https://example.com/users/ann/repos/config/pull-requests/7                   | https://example.com/scm/~ann/config.git            | ssh://git@example.com:7999/~ann/config.git
            https://dev.azure.com/acme/The%20Shop/_git/config/pullrequest/7              | https://dev.azure.com/acme/The%20Shop/_git/config  | git@ssh.dev.azure.com:v3/acme/The%20Shop/config
            https://acme.visualstudio.com/shop/_git/config/pullrequest/7                 | https://acme.visualstudio.com/shop/_git/config     | acme@vs-ssh.visualstudio.com:v3/acme/shop/config
            """)
    void findsTheRepositoryOfABuildHoweverAnApplicationSpellsIt(String page, String url, String spelling) {
        ReviewedRevision revision =
                ReviewedRevision.of(null, null, null, null, Map.of("CHANGE_URL", page, "CHANGE_ID", "7"));

        assertThat(revision).isEqualTo(new ReviewedRevision(url, null, null, 7, false));
        assertThat(RepositoryName.of(spelling))
                .isEqualTo(RepositoryName.of(url))
                .isNotEqualTo(RepositoryName.of(url.replace("config", "config-old")));
    }

    @Test
    void takesNoNumberFromTheBuildOfAnotherRepository() {
        Map<String, String> variables =
                Map.of("CHANGE_URL", "https://github.com/shop/web/pull/7", "CHANGE_ID", "7", "CHANGE_FORK", "ann");

        assertThat(ReviewedRevision.of("https://github.com/shop/config", "next", null, null, variables))
                .isEqualTo(new ReviewedRevision("https://github.com/shop/config", "next", null, null, true));
        assertThatThrownBy(() -> ReviewedRevision.of(null, null, null, null, Map.of()))
                .hasMessageContaining("not the build of a pull request");
        assertThatThrownBy(() -> ReviewedRevision.of(null, null, null, "PR-7", variables))
                .hasMessageContaining("not the number");
    }
}
