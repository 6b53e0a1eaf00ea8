package io.jenkins.plugins.gitopsapply.argocd.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecMergerTest {
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "/merge/overlays.txt", delimiter = '|', quoteCharacter = '`')
    void mergesAPartialSpecIntoAWholeOne(String behaviour, String live, String partial, String expected) {
        JsonNode whole = Cluster.tree(live);
        ObjectNode merged = SpecMerger.ofSpec(whole, Cluster.tree(partial));

        assertThat(merged).isEqualTo(Cluster.tree(expected));
        assertThat(SpecMerger.ofSpec(merged, Cluster.tree(partial)))
                .as("a second time")
                .isEqualTo(merged);
        assertThat(whole).isEqualTo(Cluster.tree(live));
    }

    @Test
    void refusesToGuessAmongSeveralSources() {
        JsonNode live = Cluster.tree("sources: [{name: web, path: a}, {name: api, path: b}]");

        assertThatThrownBy(() -> SpecMerger.ofSpec(live, Cluster.tree("source: {targetRevision: v2}")))
                .hasMessageContainingAll("several sources", "api, web");
        assertThatThrownBy(() -> SpecMerger.ofSpec(live, Cluster.tree("source: {name: wep}")))
                .hasMessageContaining("Did you mean \"web\"?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "web", "web:", "web:null", "web=", "web=other:", "host:5000/web", "web:1 2"})
    void refusesAnImageWhoseTagWasLost(String image) {
        assertThatThrownBy(() -> new SourceOverrides(List.of(image), Map.of(), null, null))
                .hasMessageContaining("has no tag or digest");
    }
}
