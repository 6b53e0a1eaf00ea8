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

    /** A JSON Web Token, or its Base64 at any of the three offsets that text before it can give. */
    private static final Pattern TOKEN = Pattern.compile(
            "eyJ[\\w-]++\\.eyJ[\\w-]++\\.[\\w-]++|(?:ZXlKaGJHY2lP|V5SmhiR2NpT2|leUpoYkdjaU9)[\\w+/=-]*+");

    /** A full line, as {@code base64} and {@code openssl} wrap their output. */
    private static final Pattern WRAPPED = Pattern.compile("(?<![\\w+/])[\\w+/]{60,76}+\\R$");

    private static final Pattern CONTINUATION = Pattern.compile("^[\\w+/]++=*+(?=\\R?$)");

    @Override
    @SuppressWarnings("rawtypes") // As Jenkins declares it.
    public OutputStream decorateLogger(@Nullable Run build, OutputStream logger) {
        return new LineTransformationOutputStream.Delegating(logger) {
            private boolean inWrappedToken;

            @Override
            protected void eol(byte[] bytes, int length) throws IOException {
                // This charset gives every byte back as it was.
                String line = new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
                String rest = inWrappedToken ? CONTINUATION.matcher(line).replaceFirst("****") : line;
                String masked = TOKEN.matcher(rest).replaceAll("****");
                inWrappedToken = !masked.equals(line)
                        && masked.stripTrailing().endsWith("****")
                        && WRAPPED.matcher(line).find();
                out.write(masked.getBytes(StandardCharsets.ISO_8859_1));
            }
        };
    }
}
