package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.steps.Step;

/**
 * Expands {@code $NAME} and {@code ${NAME}} in a step's fields, and then checks it as a Pipeline's arguments are checked.
 *
 * @param sensitive the variables that hold passwords, which belong in {@code secretVars}
 */
record Expansion(Map<String, String> environment, Set<String> sensitive) {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|([A-Za-z_]\\w*)|\\{([\\w.]+)})");
    /** In a manifest, a value must not be able to change the structure, and Argo CD has dollar signs of its own. */
    private static final Set<String> MANIFESTS = Set.of("yaml", "spec", "kustomizationOverride");

    @SuppressWarnings("unchecked") // A descriptor makes steps of its own type.
    <S extends Step> S of(S step) {
        var arguments = new HashMap<String, Object>(
                DescribableModel.uninstantiate2_(step).getArguments());
        arguments.replaceAll((name, value) -> MANIFESTS.contains(name) ? value : expand(name, value));
        var descriptor = (GitOpsStepDescriptor) step.getDescriptor();
        return (S) descriptor.instantiate(descriptor.getDisplayName(), arguments);
    }

    private Object expand(String field, Object value) {
        if (value instanceof Map<?, ?> map) {
            var copy = new LinkedHashMap<Object, Object>(map);
            copy.replaceAll((key, each) -> expand(field, each));
            return copy;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(each -> expand(field, each)).toList();
        }
        return value instanceof String text
                ? REFERENCE.matcher(text).replaceAll(reference -> Matcher.quoteReplacement(valueOf(field, reference)))
                : value;
    }

    private String valueOf(String field, MatchResult reference) {
        if (reference.group().equals("$$")) {
            return "$";
        }
        String name = reference.group(reference.group(1) == null ? 2 : 1);
        if (sensitive.contains(name)) {
            throw Failure.invalid(
                    argument(field) + " uses $" + name + ", which holds a secret.",
                    "Store it as a credential and pass it with " + argument("secretVars") + ".");
        }
        return Optional.ofNullable(environment.get(name))
                .orElseThrow(() -> Failure.invalid(
                        argument(field) + " uses $" + name + ", which is empty or not set in this build.",
                        "Check its name, or write $$ for a dollar sign."));
    }
}
