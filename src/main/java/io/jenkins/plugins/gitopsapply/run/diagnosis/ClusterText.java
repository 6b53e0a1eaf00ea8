package io.jenkins.plugins.gitopsapply.run.diagnosis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes what a container or a controller wrote fit for a report: masked, and of a bounded size. */
record ClusterText(Secrets secrets) {
    private static final int LONGEST_LINE = 400;

    /** How much of a line is searched for values with secret names. Far less of it is shown. */
    private static final int LONGEST_SEARCHED = 4_000;

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[A-Za-z]");

    /** Secrets that a log has without a name: a JWT, a bearer token, and the lines of a key whose start was cut off. */
    private static final Pattern UNNAMED = Pattern.compile(
            "\\beyJ[\\w-]{8,}+\\.[\\w.-]{8,}+|(?<=\\b[Bb]earer )[\\w.~+/=-]{16,}+|\\A(?:[A-Za-z0-9+/=]++\\n)++(?=-----END )");

    /** One line. */
    String message(String text) {
        return cut(maskNamed(secrets.mask(text)).replaceAll("\\s+", " ").strip(), LONGEST_LINE);
    }

    /** The last lines of a log. It is masked as a whole, since a secret may have several lines, and then line by line. */
    List<String> lastLines(String log, int most) {
        String searched = secrets.mask(COLOUR.matcher(log).replaceAll(""))
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> cut(line, LONGEST_SEARCHED))
                .collect(joining("\n"));
        List<String> lines = maskNamed(searched).lines().toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - most))
                .map(line -> cut(maskNamed(line), LONGEST_LINE))
                .toList();
    }

    /** A value that is found by its name is masked wherever else it stands too. */
    private String maskNamed(String text) {
        String masked = Redaction.of(TextNode.valueOf(text), secrets, Set.of()).asText();
        return UNNAMED.matcher(secrets.mask(masked))
                .replaceAll(found -> Secrets.MASK + (found.group().endsWith("\n") ? "\n" : ""));
    }

    private static String cut(String line, int longest) {
        return line.length() <= longest ? line : line.substring(0, line.offsetByCodePoints(longest, -1)) + " …";
    }
}
