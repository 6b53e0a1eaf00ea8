package io.jenkins.plugins.gitopsapply.argocd.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The stored spec is full of values that are masked differently today. */
class StoredSpecPrintTest {
    private final JsonNode stored = Cluster.tree(Promised.read("1/spec-print.yaml"));
    private final JsonNode application = stored.path("application");
    private final SpecPrint first = Promised.openWhole(stored.path("print"), SpecPrint.class);

    @Test
    void eachFormatRecognisesItsSpecAndNoOther() {
        SpecPrint current = SpecPrint.of(application, first.secretPaths(), List.of());
        JsonNode other = Json.mapText(application, text -> text.replace("KEPT", "changed"));

        assertThat(current.hash()).isNotEqualTo(first.hash());
        for (SpecPrint print : List.of(first, current)) {
            SpecPrint storedAgain = Json.read(Json.write(print), SpecPrint.class);
            assertThat(storedAgain.matches(application)).isTrue();
            assertThat(storedAgain.matches(other)).isFalse();
        }
    }
}
