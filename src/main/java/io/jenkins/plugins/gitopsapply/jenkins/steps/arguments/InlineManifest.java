package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Builds a manifest from a step's {@code name} and its {@code spec} or form fields. */
@Restricted(NoExternalUse.class)
public final class InlineManifest {
    private final Map<String, Object> values = new LinkedHashMap<>();

    /** Adds a field, unless it has no value. */
    public InlineManifest with(String key, @Nullable Object value) {
        Object plain = value instanceof InlineManifest nested ? nested.values : value;
        if (plain != null && !plain.equals(Map.of())) {
            values.put(key, plain);
        }
        return this;
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /** The manifest with these fields or {@code spec} as its spec; none if the step has no such arguments. */
    public Optional<InputText> manifest(
            @Nullable String name, @Nullable String namespace, @Nullable Map<String, Object> spec) {
        if (name == null && namespace == null && spec == null && isEmpty()) {
            return Optional.empty();
        }
        if (name == null) {
            throw Failure.invalid(
                    argument("name") + " is required when the step sets " + argument("spec")
                            + " or other fields of the object.",
                    "Set " + argument("name") + ". With " + argument("file") + " or " + argument("yaml")
                            + ", put these fields in the manifest instead.");
        }
        if (spec != null && !isEmpty()) {
            throw Failure.invalid(
                    argument("spec") + " cannot be combined with arguments that set single fields of the spec.",
                    "Put all fields into " + argument("spec") + ".");
        }
        var manifest = new InlineManifest()
                .with("metadata", new InlineManifest().with("name", name).with("namespace", namespace))
                .with("spec", this);
        Optional.ofNullable(spec).ifPresent(given -> manifest.values.put("spec", given));
        return Optional.of(InputText.generated("the step's arguments", manifest.values));
    }
}
