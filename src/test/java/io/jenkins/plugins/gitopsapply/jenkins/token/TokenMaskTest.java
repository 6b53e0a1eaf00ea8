package io.jenkins.plugins.gitopsapply.jenkins.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenMaskTest {
    private static final String TOKEN = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJ" + "claims".repeat(30) + ".signature";

    private static String masked(String text) throws IOException {
        var log = new ByteArrayOutputStream();
        try (OutputStream console = new TokenMask().decorateLogger((Run<?, ?>) null, log)) {
            console.write(text.getBytes(UTF_8));
        }
        return log.toString(UTF_8);
    }

    @ParameterizedTest
    @CsvSource({"'', 76", "'', 64", "'', 1000", "ci:, 76", "bot:, 76", "user:, 76", "'Bearer ', 1000"})
    void masksEveryLineOfItsBase64(String before, int width) throws IOException {
        String encoded =
                Base64.getMimeEncoder(width, new byte[] {'\n'}).encodeToString((before + TOKEN).getBytes(UTF_8));

        assertThat(masked(encoded + "\ndone\n")).matches("\\w{0,11}(\\*{4}\n)+done\n");
    }

    @Test
    void leavesOtherBase64Alone() throws IOException {
        String other = "A".repeat(76) + "\n" + "B".repeat(20) + "\n";

        assertThat(masked(TOKEN + "\n" + other)).isEqualTo("****\n" + other);
    }
}
