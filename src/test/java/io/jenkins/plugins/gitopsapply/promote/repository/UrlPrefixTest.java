package io.jenkins.plugins.gitopsapply.promote.repository;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlPrefixTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://git.example.com | https://GIT.example.com:443/shop/config.git | true
            https://git.example.com/shop/ | https://user@git.example.com/shop/config | true
            https://git.example.com/shop/config.git | https://git.example.com/shop/config/ | true
            git@git.example.com:shop | ssh://git@git.example.com:22/shop/config.git | true
            git@git.example.com: | git@git.example.com:shop/config.git | true
            ssh://git.example.com:2222 | ssh://git@git.example.com/shop/config.git | false
            https://git.example.com | https://git.example.com.other.example/shop/config | false
            https://git.example.com | https://git.example.com@other.example/shop/config | false
            https://git.example.com | http://git.example.com/shop/config | false
            https://git.example.com | https://git.example.com:8443/shop/config | false
            https://git.example.com | git@git.example.com:shop/config | false
            https://git.example.com/shop | https://git.example.com/shopping/config | false
            https://git.example.com/shop | https://git.example.com/shop/../bank/config | false
            https://git.example.com/shop | https://git.example.com/shop/%2E%2e/bank/config | false
            https://git.example.com/shop | https://git.example.com/shop/..%2Fbank/config | false
            """)
    void aUrlFallsUnderAPrefixOnlyWithItsSchemeHostPortAndWholeSegments(String prefix, String url, boolean covered) {
        assertThat(UrlPrefix.parse("url", prefix).covers(GitUrl.parse("url", url)))
                .isEqualTo(covered);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GITHUB | git@github.example.com:shop/config.git | https://github.example.com/shop/config/commit/abc
            GITLAB | https://gitlab.example.com:8443/a/b/config.git | https://gitlab.example.com:8443/a/b/config/-/commit/abc
            BITBUCKET_CLOUD | https://ci@bitbucket.example.com/shop/config.git | https://bitbucket.example.com/shop/config/commits/abc
            BITBUCKET_DATA_CENTER | https://git.example.com/scm/shop/config.git | https://git.example.com/projects/shop/repos/config/commits/abc
            BITBUCKET_DATA_CENTER | ssh://git@git.example.com:7999/shop/config.git | https://git.example.com/projects/shop/repos/config/commits/abc
            AZURE_DEVOPS | git@ssh.dev.example.com:v3/org/shop/config | https://dev.example.com/org/shop/_git/config/commit/abc
            """)
    void eachKindOfHostHasItsPageForACommit(GitHostKind kind, String url, String page) {
        assertThat(kind.commitPage(GitUrl.parse("url", url), "abc")).contains(page);
    }
}
