package io.jenkins.plugins.gitopsapply.argocd.preview;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import org.junit.jupiter.api.Test;

class CopyRendererTest {
    @Test
    void aCopyOfAnUncheckedSpecCanNeitherSyncNorHydrate() {
        JsonNode spec = Json.parse("""
                {"project": "shop", "source": {"path": "web"}, "destination": {"name": "prod"},
                 "syncPolicy": {"Automated": {}}, "SyncPolicy": {"automated": {}}, "SourceHydrator": {}}""");

        assertThat(Json.keys(CopyRenderer.withOnlyInputs(spec))).containsExactly("project", "source", "destination");
    }
}
