package io.jenkins.plugins.gitopsapply.flux.wait;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredFluxWaitTest {
    private final JsonNode stored = Json.parse(Promised.read("1/flux-waits.json"));

    @Test
    void theWaitOfAnApplyBecomesOneForEachControllerAndOneForTheCommit() {
        JsonNode conditions =
                FluxWaitMigration.fromFormat1(stored.path("apply")).path("conditions");

        assertThat(conditions.findValuesAsText("type")).containsExactly("flux-rollout", "flux-reconciliation");
        Promised.checkWhole(stored.at("/apply/controllers/0"), conditions.at("/0/subject"));
        Promised.checkWhole(
                stored.withObjectProperty("apply").without(List.of("controllers", "descendants")), conditions.path(1));
    }

    @Test
    void theWaitOfADestroyOpensWhole() {
        Promised.checkWhole(
                stored.path("destroy"),
                FluxWaitMigration.fromFormat1(stored.path("destroy")).path("conditions"));
    }
}
