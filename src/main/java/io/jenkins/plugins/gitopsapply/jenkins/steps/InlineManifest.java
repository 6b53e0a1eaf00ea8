package io.jenkins.plugins.gitopsapply.jenkins.steps;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a manifest from a step's {@code name} and its {@code spec} or form fields. */
final class InlineManifest {
    private final Map<String, Object> values = new LinkedHashMap<>();

    /** Adds a field, unless it has no value. */
    InlineManifest with(String key, @Nullable Object value) {
        Object plain = value instanceof InlineManifest nested ? nested.values : value;
        if (plain != null && !plain.equals(Map.of())) {
            values.put(key, plain);
        }
        return this;
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    /** The manifest with these fields or {@code spec} as its spec; none if the step has no such arguments. */
    Optional<InputText> manifest(
            @Nullable String name, @Nullable String namespace, @Nullable Map<String, Object> spec) {
        if (name == null && namespace == null && spec == null && isEmpty()) {
            return Optional.empty();
        }
        if (name == null) {
            throw new Failure(
                    "spec, or a field that stands for part of it, is given without a name.",
                    "Add name. With file or yaml, put these values in the manifest.");
        }
        if (spec != null && !isEmpty()) {
            throw new Failure(
                    "spec is given together with fields that stand for parts of it.", "Put everything into spec.");
        }
        var manifest = new InlineManifest()
                .with("metadata", new InlineManifest().with("name", name).with("namespace", namespace))
                .with("spec", this);
        Optional.ofNullable(spec).ifPresent(given -> manifest.values.put("spec", given));
        return Optional.of(InputText.generated("the step's arguments", manifest.values));
    }
}
