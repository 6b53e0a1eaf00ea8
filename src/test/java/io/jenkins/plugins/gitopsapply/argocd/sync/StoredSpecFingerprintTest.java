package io.jenkins.plugins.gitopsapply.argocd.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The stored spec is full of values that are masked differently today. */
class StoredSpecFingerprintTest {
    private final JsonNode stored = Cluster.tree(Promised.read("1/spec-print.yaml"));
    private final JsonNode application = stored.path("application");
    private final SpecFingerprint first = Promised.openWhole(stored.path("print"), SpecFingerprint.class);

    @Test
    void eachFormatRecognisesItsSpecAndNoOther() {
        SpecFingerprint current = SpecFingerprint.of(application, first.secretPaths(), List.of());
        JsonNode other = Json.mapText(application, text -> text.replace("KEPT", "changed"));

        assertThat(current.hash()).isNotEqualTo(first.hash());
        for (SpecFingerprint print : List.of(first, current)) {
            SpecFingerprint storedAgain = Json.read(Json.write(print), SpecFingerprint.class);
            assertThat(storedAgain.matches(application)).isTrue();
            assertThat(storedAgain.matches(other)).isFalse();
        }
    }
}
