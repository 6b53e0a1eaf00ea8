package io.jenkins.plugins.gitopsapply.manifest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The origin of each value in one YAML document, by its JSON pointer. The items of a list share one of these. */
final class SourceLocations {
    private final Map<String, SourceLocation> byPointer = new HashMap<>();
    private final Set<String> secret = new LinkedHashSet<>();
    private final Set<String> unusedVariables;

    SourceLocations() {
        this(Set.of());
    }

    SourceLocations(Set<String> variables) {
        unusedVariables = new HashSet<>(variables);
    }

    void noteUse(String variable) {
        unusedVariables.remove(variable);
    }

    Set<String> unusedVariables() {
        return Set.copyOf(unusedVariables);
    }

    SourceLocations put(String pointer, SourceLocation origin) {
        byPointer.put(pointer, origin);
        if (origin.secret()) {
            secret.add(pointer);
        }
        return this;
    }

    @Nullable
    SourceLocation get(String pointer) {
        return byPointer.get(pointer);
    }

    Stream<String> secretPointers() {
        return secret.stream();
    }
}
