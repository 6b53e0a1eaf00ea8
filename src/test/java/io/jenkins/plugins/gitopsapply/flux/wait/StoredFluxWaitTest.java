package io.jenkins.plugins.gitopsapply.flux.wait;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import org.junit.jupiter.api.Test;

class StoredFluxWaitTest {
    private final JsonNode stored = Json.parse(Promised.read("1/flux-waits.json"));

    @Test
    void theWaitsOfAnApplyAndADestroyOpenWhole() {
        assertThat(Promised.openWhole(stored.path("apply"), ReconciliationWait.Awaited.class)
                        .controllers())
                .hasSize(1);
        assertThat(Promised.openWhole(stored.path("destroy"), RemovalWait[].class))
                .hasSize(1);
    }
}
