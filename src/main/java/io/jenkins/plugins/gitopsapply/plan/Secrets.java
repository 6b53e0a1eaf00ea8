package io.jenkins.plugins.gitopsapply.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Json;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The secret values of one run, so that no text shows them, plain or encoded. */
public final class Secrets {
    public static final String MASK = "(masked)";

    /** Shorter values that merely look secret, and shorter lines of a secret, are too likely to be ordinary words. */
    private static final int DISTINCTIVE = 6;

    private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/\\s:@]*:)[^/\\s]+@");

    /** The lines of a kubeconfig that hold no secret, and that a plan for its cluster has too. */
    private static final Pattern KUBECONFIG_OUTLINE =
            Pattern.compile("(- )?(apiVersion|kind|name|namespace|server|clusters?|users?|contexts?):( [\\w.:/-]+)?");

    private static final Comparator<String> LONGEST_FIRST =
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder());

    private final Set<String> given = new ConcurrentSkipListSet<>(LONGEST_FIRST);
    private final Set<String> all = new ConcurrentSkipListSet<>(LONGEST_FIRST);

    /** Adds the value of a credential or a secret variable. */
    public void add(String value) {
        forms(value).forEach(form -> {
            given.add(form);
            all.add(form);
        });
    }

    /** Adds a value that was met under a secret name, which a server may echo in an error. */
    public void suspect(String value) {
        if (value.length() >= DISTINCTIVE) {
            forms(value).forEach(all::add);
        }
    }

    private static Stream<String> forms(String value) {
        if (value.isBlank()) {
            return Stream.empty();
        }
        String quoted = Json.write(value);
        Stream<String> encoded = Stream.of(
                quoted.substring(1, quoted.length() - 1),
                URLEncoder.encode(value, UTF_8),
                Base64.getEncoder().withoutPadding().encodeToString(value.getBytes(UTF_8)));
        Stream<String> parts = Stream.concat(
                encoded,
                value.lines()
                        .map(String::strip)
                        .filter(KUBECONFIG_OUTLINE.asMatchPredicate().negate()));
        return Stream.concat(Stream.of(value, value.strip()), parts.filter(part -> part.length() >= DISTINCTIVE));
    }

    /** A copy in which all that is suspected so far counts as given, and so is masked in diffs under any name. */
    public Secrets includingSuspects() {
        var strict = new Secrets();
        strict.given.addAll(all);
        strict.all.addAll(all);
        return strict;
    }

    public String mask(String text) {
        return replace(text, all, value -> MASK);
    }

    /** Masks only what was given, so that the result does not depend on which objects were read before. */
    String maskGiven(String text, UnaryOperator<String> mask) {
        return replace(text, given, mask);
    }

    private static String replace(String text, Set<String> values, UnaryOperator<String> mask) {
        String masked = text;
        for (String value : values) {
            if (masked.contains(value)) {
                masked = masked.replace(value, mask.apply(value));
            }
        }
        return !masked.contains("@")
                ? masked
                : URL_PASSWORD
                        .matcher(masked)
                        .replaceAll(url -> Matcher.quoteReplacement(url.group(1) + mask.apply(url.group()) + "@"));
    }
}
