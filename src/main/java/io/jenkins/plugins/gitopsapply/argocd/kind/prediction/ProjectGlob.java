package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The patterns of a project, which are those of the Go library gobwas/glob. */
final class ProjectGlob {
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\(.)|\\[(!?)([^]]+)]|\\*\\*|.");

    private ProjectGlob() {}

    /**
     * A pattern that is not valid matches nothing.
     *
     * @param isPath whether only {@code **} matches a slash
     */
    static boolean matches(String glob, String text, boolean isPath) {
        String one = isPath ? "[^/]" : ".";
        var regex = new StringBuilder();
        int openBraces = 0;
        for (MatchResult token : TOKEN.matcher(glob).results().toList()) {
            switch (token.group()) {
                case "**" -> regex.append(".*");
                case "*" -> regex.append(one).append('*');
                case "?" -> regex.append(one);
                case "[" -> {
                    return false;
                }
                case "{" -> {
                    openBraces++;
                    regex.append("(?:");
                }
                case "," -> regex.append(openBraces > 0 ? '|' : ',');
                case "}" -> {
                    regex.append(openBraces > 0 ? ")" : "\\}");
                    openBraces = Math.max(0, openBraces - 1);
                }
                default -> regex.append(literalOrClass(token));
            }
        }
        return matchesRegex(
                regex.append(")".repeat(openBraces))
                        .insert(0, "^(?:")
                        .append(")$")
                        .toString(),
                text);
    }

    private static String literalOrClass(MatchResult token) {
        return token.group(3) == null
                ? Pattern.quote(requireNonNullElse(token.group(1), token.group()))
                : (token.group(2).isEmpty() ? "[" : "[^") + token.group(3).replaceAll("[^\\w-]", "\\\\$0") + "]";
    }

    static boolean matchesRegex(String regex, String text) {
        try {
            return Pattern.compile(regex).matcher(text).find();
        } catch (PatternSyntaxException e) {
            return false;
        }
    }
}
