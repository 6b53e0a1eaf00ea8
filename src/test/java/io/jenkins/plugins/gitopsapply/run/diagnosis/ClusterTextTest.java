package io.jenkins.plugins.gitopsapply.run.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterTextTest {
    private static List<String> shown(String log) {
        var secrets = new Secrets();
        secrets.add("hunter2-given");
        return new ClusterText(secrets).lastLines(log, 20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "token hunter2-given was refused",
                "hunter2\u001b[0m-given",
                "level=error password=hunter2 user=web",
                "{\"level\":\"info\"}\n{\"msg\":\"start\",\"apiKey\":\"hunter2\"}",
                "cannot reach postgres://web:hunter2@db/shop",
                "refused hunter2hunter2\nDB_PASSWORD=hunter2hunter2",
                "sent Bearer hunter2hunter2hunter2",
                "expired: eyJhbGciOiJIUzI1NiJ9.hunter2hunter2.c2ln",
                "-----BEGIN PRIVATE KEY-----\nhunter2AAAA\n-----END PRIVATE KEY-----",
                "hunter2AAAA\nhunter2BB==\n-----END PRIVATE KEY-----"
            })
    void masksASecretAndKeepsTheRest(String log) {
        assertThat(shown(log + "\npanic: no database"))
                .noneMatch(line -> line.contains("hunter2"))
                .endsWith("panic: no database");
    }

    @Test
    void cutsALongLineOnlyAfterItIsMasked() {
        assertThat(shown("x".repeat(390) + " hunter2-given " + "y".repeat(100_000)))
                .singleElement()
                .asString()
                .hasSizeLessThan(410)
                .doesNotContain("hunt");
    }
}
