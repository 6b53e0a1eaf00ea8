package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.structs.describable.DescribableParameter;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Refuses the arguments with which a step would do something other than what its author meant. */
@Restricted(NoExternalUse.class)
public record StepArguments(String step, DescribableModel<?> model) {
    /** Descriptive texts, which may be blank. */
    private static final Set<String> OPTIONAL_TEXT = Set.of("label", "description");

    static final String WHOLE_NUMBER = "\\d{1,9}";

    /**
     * For the setter of an argument that is one value or a list. It takes an array, because Declarative Pipeline refuses a
     * single literal value for a {@code List} before the step sees it.
     */
    public static @Nullable List<String> list(String @Nullable [] values) {
        return values == null ? null : new ArrayList<>(List.of(values));
    }

    static boolean isWholeNumber(DescribableParameter parameter) {
        return parameter.getErasedType() == int.class || parameter.getErasedType() == Integer.class;
    }

    public Map<String, Object> checked(Map<String, Object> arguments) {
        var problems = new Problems();
        var checked = new HashMap<String, Object>();
        boolean plans = String.valueOf(arguments.get("action")).startsWith(RunAction.PLAN.word());
        arguments.forEach((name, value) -> problems.collect(() -> {
            DescribableParameter parameter = parameter(name);
            if (!OPTIONAL_TEXT.contains(name) || !isBlank(value)) {
                checked.put(name, convert(parameter, value, plans && name.equals("secretVars")));
            }
        }));
        model.getParameters().stream()
                .filter(parameter -> parameter.isRequired() && !arguments.containsKey(parameter.getName()))
                .forEach(parameter ->
                        problems.add(step + ": " + argument(parameter.getName()) + " is required. Set it."));
        problems.throwIfAny();
        return checked;
    }

    private DescribableParameter parameter(String name) {
        DescribableParameter parameter = model.getParameter(name);
        if (parameter == null) {
            List<String> names = model.getParameters().stream()
                    .map(DescribableParameter::getName)
                    .toList();
            throw Failure.invalid(
                    step + ": unknown argument \"" + name + "\".",
                    name.equalsIgnoreCase("dryRun") ? "Use action: 'plan'." : NameSuggestions.suggest(name, names));
        }
        return parameter;
    }

    /** @param mayBeEmpty whether a value of a map may be, as a plan's secret variable */
    private Object convert(DescribableParameter parameter, @Nullable Object value, boolean mayBeEmpty) {
        String name = argument(parameter.getName());
        Class<?> type = parameter.getErasedType();
        if (type == Map.class) {
            if (!(value instanceof Map<?, ?> map)) {
                throw wrong(name, "a map, such as [NAME: 'value']");
            }
            return FormText.isTree(parameter)
                    ? tree(name, "", map, false)
                    : entries(
                            map,
                            (key, each) -> mayBeEmpty && String.valueOf(each).isEmpty()
                                    ? ""
                                    : text(key + " in " + name, each));
        }
        if (type == String[].class) {
            Collection<?> items = value instanceof Collection<?> several ? several : Collections.singleton(value);
            return items.stream().map(item -> text(name, item)).collect(Collectors.toCollection(ArrayList::new));
        }
        String text = text(name, value);
        if ((type == boolean.class || type == Boolean.class) && !text.matches("true|false")) {
            throw wrong(name, "true or false");
        }
        if (isWholeNumber(parameter) && !text.matches(WHOLE_NUMBER)) {
            throw wrong(name, "a whole number");
        }
        return text;
    }

    private String text(String name, @Nullable Object value) {
        if (value == null || isBlank(value)) {
            throw Failure.invalid(
                    step + ": " + name + " is null or blank.",
                    "Check the variable or parameter that it comes from, or leave it out.");
        }
        if (!(value instanceof CharSequence || value instanceof Number || value instanceof Boolean)) {
            throw wrong(name, "a single value");
        }
        return value.toString();
    }

    /** A plain copy. Only among Helm values can a null be meant; elsewhere it is a variable that was never set. */
    private Object tree(String name, String path, @Nullable Object value, boolean nullable) {
        if (value instanceof Map<?, ?> map) {
            return entries(
                    map,
                    (key, each) -> nullable && each == null
                            ? null
                            : tree(
                                    name,
                                    path.isEmpty() ? key : path + "." + key,
                                    each,
                                    nullable || key.equals("valuesObject")));
        }
        if (value instanceof Collection<?> items) {
            return items.stream()
                    .map(item -> tree(name, path, item, nullable))
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        if (value instanceof CharSequence) {
            return value.toString();
        }
        return value instanceof Number || value instanceof Boolean ? value : text(path + " in " + name, value);
    }

    private static Map<String, @Nullable Object> entries(Map<?, ?> map, Conversion convert) {
        var copy = new LinkedHashMap<String, @Nullable Object>();
        map.forEach((key, value) -> copy.put(String.valueOf(key), convert.apply(String.valueOf(key), value)));
        return copy;
    }

    /** Groovy writes an unset variable inside a string as "null". */
    private static boolean isBlank(@Nullable Object value) {
        return String.valueOf(value).isBlank() || String.valueOf(value).equals("null");
    }

    private Failure wrong(String name, String expected) {
        return Failure.invalid(step + ": " + name + " has a value of the wrong type.", "It must be " + expected + ".");
    }

    private interface Conversion {
        @Nullable
        Object apply(String key, @Nullable Object value);
    }
}
