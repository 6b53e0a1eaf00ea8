package io.jenkins.plugins.gitopsapply.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            env=prod                       | true
            env == prod, team              | true
            env!=prod                      | false
            tier!=web                      | true
            env in (dev, prod),!tier       | true
            env notin (dev,prod)           | false
            tier notin (web)               | true
            tier in (web)                  | false
            team=                          | true
            tier=                          | false
            """)
    void matchesAsKubernetesDoes(String selector, boolean matches) {
        JsonNode object = Cluster.tree("metadata: {labels: {env: prod, team: ''}}");
        assertThat(new LabelSelector(selector).matches(object)).isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"env=prod,", "env in prod", "a=b=c", " "})
    void refusesAnInvalidSelector(String selector) {
        assertThatThrownBy(() -> new LabelSelector(selector)).hasMessageContaining("is not a label selector");
    }
}
