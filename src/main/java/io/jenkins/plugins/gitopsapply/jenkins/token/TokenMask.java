package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.console.ConsoleLogFilter;
import hudson.console.LineTransformationOutputStream;
import hudson.model.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Masks whatever has the shape of a token. It is stored with the Pipeline, so it must not know the token itself. */
final class TokenMask extends ConsoleLogFilter implements Serializable {
    private static final long serialVersionUID = 1;

    /** A JSON Web Token, or the base64 of one. */
    private static final Pattern TOKEN =
            Pattern.compile("eyJ[\\w-]++\\.eyJ[\\w-]++\\.[\\w-]++|ZXlKaGJHY2lP[\\w+/=-]++");

    @Override
    @SuppressWarnings("rawtypes") // As Jenkins declares it.
    public OutputStream decorateLogger(@Nullable Run build, OutputStream logger) {
        return new LineTransformationOutputStream.Delegating(logger) {
            @Override
            protected void eol(byte[] bytes, int length) throws IOException {
                // This charset gives every byte back as it was.
                String line = new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
                out.write(TOKEN.matcher(line).replaceAll("****").getBytes(StandardCharsets.ISO_8859_1));
            }
        };
    }
}
