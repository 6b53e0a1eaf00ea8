package io.jenkins.plugins.gitopsapply.argocd.check;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.SourceLocation;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Finds the variables that a manifest uses and that were not given.
 *
 * @param object what is to be written, in which a merge or an ignore path may have moved or replaced a declared value
 * @param secretPaths the {@link Leaves} of {@code live} that secret variables went into
 */
@Restricted(NoExternalUse.class)
public record VariableCheck(ValueProblems valueProblems, JsonNode object, JsonNode live, Set<String> secretPaths) {
    /** Without braces, only a name in capitals is likely to be meant as a variable. */
    private static final Pattern VARIABLE =
            Pattern.compile("(?<!\\$)\\$(?:\\{[A-Za-z_]\\w*+}|[A-Z][A-Z\\d_]++(?![a-z]))");

    private static final int MOST_NAMED = 5;

    public void check() {
        JsonNode declared = valueProblems.document().tree();
        Map<JsonNode, String> pointers = new HashMap<>();
        Json.scalars(declared, value -> value.asText().contains("$"))
                .forEach((pointer, value) -> pointers.putIfAbsent(value, pointer));
        Json.scalars(object, pointers::containsKey)
                .forEach((target, value) -> check(
                        declared.at(target).equals(value) ? target : requireNonNull(pointers.get(value)), target));
    }

    /** The same value is at {@code pointer} in the manifest and at {@code target} in the object. */
    private void check(String pointer, String target) {
        var environment = new BuildEnvironment(object);
        List<String> missing = missing(pointer);
        if (environment.appliesTo(target)) {
            checkReplaced(pointer, missing, environment.removedFrom(target));
            environment.unknownSourceRef(target).ifPresent(ref -> warnOfUnknownRef(pointer, ref));
            return;
        }
        Optional<String> lost = missing.stream()
                .filter(variable -> replacesSecret(target, variable))
                .findFirst();
        if (lost.isPresent()) {
            valueProblems.refuse(
                    pointer,
                    "has " + lost.get() + ", which was not given, and that text would replace what a secret variable"
                            + " wrote. " + howToGive(lost.get(), argument("secretVars"))
                            + " If the text itself is meant, pass it as the variable's value.");
        } else if (!missing.isEmpty()) {
            valueProblems.warn(
                    pointer,
                    "has "
                            + String.join(
                                    ", ", missing.stream().limit(MOST_NAMED).toList())
                            + ", which stays as it is written: Argo CD replaces no variables here. "
                            + howToGive(
                                    missing.get(0),
                                    argument("vars") + " or " + argument("secretVars") + " if you meant a variable"));
        }
    }

    /** Those that a message may name. What follows a dollar sign may also be part of a password. */
    private List<String> missing(String pointer) {
        return VARIABLE.matcher(valueProblems.document().origin(pointer).unreplaced())
                .results()
                .map(MatchResult::group)
                .distinct()
                .filter(variable -> variable.startsWith("${")
                        || valueProblems.shown(pointer).contains(variable))
                .toList();
    }

    private void checkReplaced(String pointer, List<String> missing, List<String> removed) {
        Optional<String> variable = removed.stream().filter(missing::contains).findFirst();
        SourceLocation origin = valueProblems.document().origin(pointer);
        if (variable.isPresent()) {
            valueProblems.refuse(
                    pointer,
                    "has " + variable.get() + ", which was not given and is not one of Argo CD's variables here, so"
                            + " Argo CD would make it empty. "
                            + howToGive(variable.get(), argument("vars") + " or " + argument("secretVars"))
                            + " To keep the text, write $" + variable.get() + ".");
        } else if (!removed.isEmpty()) {
            valueProblems.refuse(
                    pointer,
                    "has a $ that Argo CD would read as a variable and remove, with the name after it. Write each $ as"
                            + " $$, in a variable's value too, or move the value to helm.valuesObject.");
        } else if (origin.secret()
                && origin.spelling().contains("$$")
                && !(origin.substituted() && origin.unreplaced().contains("$$"))) {
            valueProblems.warn(
                    pointer,
                    "has a secret with dollar signs, and Argo CD reads each $$ here as one $. If they are not doubled"
                            + " for that reason, move the value to helm.valuesObject.");
        }
    }

    private void warnOfUnknownRef(String pointer, String ref) {
        String name = valueProblems.shown(pointer).contains("$" + ref) ? "$" + ref : "a $ and a name";
        valueProblems.warn(
                pointer,
                "starts with " + name
                        + ", but no source has that ref. With one source, Argo CD reads the file from the root of that source's repository; with several, it fails. Add the source with the ref, or correct the path.");
    }

    private boolean replacesSecret(String target, String variable) {
        String leaf = Leaves.name(object, target);
        JsonNode old = secretPaths.contains(leaf) ? Leaves.of(live).get(leaf) : null;
        return old != null && !old.asText().contains(variable);
    }

    private static String howToGive(String variable, String where) {
        return (variable.startsWith("${") ? "Pass it" : "Write ${" + variable.substring(1) + "} and pass it") + " with "
                + where + ".";
    }
}
