package io.jenkins.plugins.gitopsapply.plan.masking;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Json;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One spelling of a secret value, and where in a text it counts. */
record SecretPattern(String text, Scope scope) {
    /** Shorter values that merely look secret, and shorter parts of a secret, are too likely to be ordinary words. */
    static final int DISTINCTIVE = 6;

    /** The lines of a kubeconfig that hold no secret, and that a plan for its cluster has too. */
    private static final Pattern KUBECONFIG_OUTLINE =
            Pattern.compile("(- )?(apiVersion|kind|name|namespace|server|clusters?|users?|contexts?):( [\\w.:/-]+)?");

    /** The value, and the ways in which a program may write it. */
    static List<SecretPattern> of(String value, Scope scope) {
        if (value.isBlank()) {
            return List.of();
        }
        String quoted = Json.write(value);
        String inUrl = URLEncoder.encode(value, UTF_8);
        Stream<String> encoded = Stream.of(
                quoted.substring(1, quoted.length() - 1),
                inUrl,
                inUrl.replace("+", "%20"),
                // As Argo CD passes it to Helm.
                value.replace("$$", "$"),
                base64(value.getBytes(UTF_8)));
        Stream<String> lines = value.lines()
                .map(String::strip)
                .filter(KUBECONFIG_OUTLINE.asMatchPredicate().negate());
        Stream<SecretPattern> derived = Stream.concat(
                        Stream.concat(encoded, lines).map(form -> new SecretPattern(form, scope)),
                        scope == Scope.WHOLE_VALUE ? Stream.empty() : insideBase64(value.strip()))
                .filter(pattern -> pattern.text.length() >= DISTINCTIVE);
        return Stream.concat(Stream.of(value, value.strip()).map(form -> new SecretPattern(form, scope)), derived)
                .toList();
    }

    /** Base64 works on three bytes at a time. For each offset, these are the characters that only the value decides. */
    private static Stream<SecretPattern> insideBase64(String value) {
        return IntStream.range(0, 3)
                .mapToObj(offset -> {
                    byte[] bytes = (" ".repeat(offset) + value).getBytes(UTF_8);
                    return base64(bytes).substring(offset == 0 ? 0 : offset + 1, bytes.length * 4 / 3);
                })
                .flatMap(form -> Stream.of(form, form.replace('+', '-').replace('/', '_')))
                .map(form -> new SecretPattern(form, Scope.BASE64));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().withoutPadding().encodeToString(bytes);
    }

    List<SecretSpan> find(String in) {
        int start = in.indexOf(text);
        if (start < 0) {
            return List.of();
        }
        var spans = new ArrayList<SecretSpan>();
        while (start >= 0) {
            int end = start + text.length();
            if (scope == Scope.BASE64) {
                while (isBase64(in, start - 1)) {
                    start--;
                }
                while (isBase64(in, end)) {
                    end++;
                }
            }
            if (counts(in, start, end)) {
                spans.add(new SecretSpan(start, end, in.substring(start, end)));
            }
            start = in.indexOf(text, end);
        }
        return spans;
    }

    private boolean counts(String in, int start, int end) {
        return switch (scope) {
            case ANYWHERE, BASE64 -> true;
            case WHOLE_WORD -> !isAlphanumeric(in, start - 1) && !isAlphanumeric(in, end);
            case WHOLE_VALUE -> end - start == in.length();
        };
    }

    private static boolean isAlphanumeric(String in, int index) {
        return index >= 0 && index < in.length() && Character.isLetterOrDigit(in.charAt(index));
    }

    private static boolean isBase64(String in, int index) {
        return isAlphanumeric(in, index) || in.startsWith("+", index) || in.startsWith("/", index);
    }

    enum Scope {
        ANYWHERE,
        WHOLE_WORD,
        WHOLE_VALUE,
        /** Anywhere, along with the Base64 characters around it. */
        BASE64
    }
}
