package io.jenkins.plugins.gitopsapply.plan.masking;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises a value that says where a secret comes from, and so is not one. */
final class SecretReference {
    private static final Pattern ACTION =
            Pattern.compile("\\{\\{(?:\\s*+[`\"]\\{\\{[^{}\\n]*+}}[`\"]\\s*+|[^{}\\n]*+)}}");
    /** A quoted text in a template may be the secret itself, unless it says what to look up. */
    private static final Pattern LITERAL = Pattern.compile(
            "^\\{\\{(?!-?\\s*+(?:(?:index|include|template|lookup|get)\\b|[`\"]\\{\\{)).*[`\"]|default\\s+[`\"][^`\"]");

    private static final Pattern ALONE = Pattern.compile("(?m)^[ \\t]*+(?:" + ACTION + "[ \\t]*+)++$");

    private static final String ONE = String.join(
            "|",
            // Variables of a shell, of Kubernetes and of Grafana.
            "\\$\\$?\\{[\\w.]++(?::\\w++)?}",
            "\\$\\$?[A-Z]++\\d?(?:_[A-Z0-9]++)*+",
            "\\$\\((?:\\w++\\)|cat\\b.*)",
            "\\$__\\w++\\{[^}]*+}",
            // Keys of Argo CD's own Secrets.
            "\\$[a-z]++(?:[.:-][A-Za-z]++)++",
            // Secret stores, as argocd-vault-plugin, Bank-Vaults, vals, 1Password and AWS name their entries.
            "<(?:path:[^<>]++|[A-Za-z_-]++)>",
            "vault:[\\w/.-]++#\\S++",
            "(?:ref\\+\\w++|op)://\\S++",
            "arn:aws\\S++",
            "/(?:etc|var|run|mnt|vault|secrets)/[\\w./-]++");
    private static final Pattern REFERENCE =
            Pattern.compile("(?:(?:Bearer|Basic) )?(?:(?:" + ONE + ")[-_:/.@\\s]*+)++");

    private SecretReference() {}

    static boolean matches(String value) {
        return REFERENCE.matcher(withoutTemplates(value.strip())).matches();
    }

    /**
     * The text with something as long in place of each template action, so that it can be read as YAML: spaces for a
     * line of them, a variable for one that holds no secret, and letters for any other.
     */
    static String withoutTemplates(String text) {
        if (!text.contains("{{")) {
            return text;
        }
        String inline = text.contains("\n")
                ? ALONE.matcher(text).replaceAll(line -> " ".repeat(line.group().length()))
                : text;
        return ACTION.matcher(inline).replaceAll(action -> Matcher.quoteReplacement(filler(action)));
    }

    private static String filler(MatchResult action) {
        return (LITERAL.matcher(action.group()).find() ? "x" : "$")
                + "X".repeat(action.group().length() - 1);
    }
}
