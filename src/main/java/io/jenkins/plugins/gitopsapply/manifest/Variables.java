package io.jenkins.plugins.gitopsapply.manifest;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The values that replace {@code ${NAME}}. Names that are not given are left unchanged, because Argo CD has its own. */
@Restricted(NoExternalUse.class)
public record Variables(Map<String, String> plain, Map<String, String> secret) implements Serializable {
    public static final Variables NONE = new Variables(Map.of(), Map.of());

    /**
     * Stands for the value of a secret variable that was named without one, which only a plan may have. Digits pass as a
     * number, a name, a label and Base64.
     */
    public static final String NO_VALUE = "7309146283055172";

    private static final String NAME = "[A-Za-z_][A-Za-z0-9_]*";
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(" + NAME + ")}");

    public Variables {
        plain = Map.copyOf(plain);
        secret = Map.copyOf(secret);
        plain.forEach(Variables::check);
        secret.forEach(Variables::check);
        for (String name : plain.keySet()) {
            if (secret.containsKey(name)) {
                throw Failure.invalid(
                        "The variable " + name + " is set in both " + argument("vars") + " and "
                                + argument("secretVars") + ".",
                        "Remove it from one of them.");
            }
        }
    }

    private static void check(String name, String value) {
        if (!name.matches(NAME)) {
            throw Failure.invalid(
                    "\"" + name + "\" is not a valid variable name.", "Use letters, digits and underscores.");
        }
        if (value.isBlank()) {
            throw blank(name);
        }
        // A value does not pass through the YAML parser, which refuses this in a manifest.
        if (value.contains("\0")) {
            throw Failure.invalid(
                    "The variable " + name + " contains the character U+0000, which is not allowed.",
                    "Remove it, or save the file that the value comes from as UTF-8.");
        }
    }

    private static Failure blank(String name) {
        return Failure.invalid("The variable " + name + " is blank.", "Check where its value comes from.");
    }

    /** Whether a secret variable that has no value went into this text. */
    public static boolean lacksValue(String text) {
        return text.contains(NO_VALUE);
    }

    /** The names of the secret variables that have no value. A credential's NAME_USR is left out where NAME is among them. */
    public List<String> unset() {
        return secret.keySet().stream()
                .filter(name -> NO_VALUE.equals(secret.get(name)))
                .filter(name -> !name.endsWith("_USR") || !NO_VALUE.equals(secret.get(name.replaceFirst("_USR$", ""))))
                .sorted()
                .toList();
    }

    /** For a run that writes. */
    public void requireValues() {
        unset().stream().findFirst().ifPresent(name -> {
            throw blank(name);
        });
    }

    boolean usedIn(String text) {
        return text.contains("${") && names(text).anyMatch(name -> plain.containsKey(name) || secret.containsKey(name));
    }

    boolean secretUsedIn(String text) {
        return names(text).anyMatch(secret::containsKey);
    }

    /** Those that a manifest should use. A credential's user name is added automatically, as NAME_USR. */
    Set<String> expected() {
        return Stream.concat(plain.keySet().stream(), secret.keySet().stream())
                .filter(name -> !name.endsWith("_USR") || !secret.containsKey(name.replaceFirst("_USR$", "")))
                .collect(Collectors.toSet());
    }

    /** The text with a space in place of each variable that is given. */
    String around(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> usedIn(reference.group()) ? " " : Matcher.quoteReplacement(reference.group()));
    }

    static Stream<String> names(String text) {
        return REFERENCE.matcher(text).results().map(reference -> reference.group(1));
    }

    /** Replaces in one pass, so a value that looks like a reference stays as it is. */
    String expand(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> Matcher.quoteReplacement(plain.getOrDefault(
                        reference.group(1), secret.getOrDefault(reference.group(1), reference.group()))));
    }

    @Override
    public String toString() {
        return "Variables" + plain.keySet() + secret.keySet();
    }
}
