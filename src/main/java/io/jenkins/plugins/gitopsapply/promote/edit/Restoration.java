package io.jenkins.plugins.gitopsapply.promote.edit;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.Assignment;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.ScalarValue;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Undoes, in one YAML or JSON file, what a commit did to some values. */
record Restoration(YamlFile before, YamlFile after, YamlFile current) {
    /** Whether the commit changed the value, and the file still has what it wrote. */
    boolean applies(ValueLocation location) {
        Optional<ScalarValue> written = location.readIn(after);
        // A key that the commit removed does not come back into an entry that has gone since.
        return !same(location.readIn(before), written)
                && same(location.readIn(current), written)
                && location.documentIn(current)
                        .flatMap(index -> current.read(index, location.path().parent()))
                        .isPresent();
    }

    static boolean same(Optional<ScalarValue> one, Optional<ScalarValue> other) {
        return one.isEmpty()
                ? other.isEmpty()
                : other.filter(one.get()::isSameAs).isPresent();
    }

    /** @param untouched whether nobody has changed the file since the commit */
    YamlFile undo(List<ValueLocation> locations, boolean untouched) {
        YamlFile file = current.with(locations.stream()
                .flatMap(
                        location -> location.readIn(before).map(old -> assign(location, location.path(), old)).stream())
                .toList());
        for (ValueLocation location : locations.stream()
                .sorted(Comparator.comparing(each -> each.path().size(), Comparator.reverseOrder()))
                .toList()) {
            if (location.readIn(before).isEmpty() && location.readIn(file).isPresent()) {
                file = remove(file, location);
            }
        }
        // The old text also has a removed key at its old line, and with its comment.
        return untouched && file.documents().equals(before.documents()) ? before : file;
    }

    private Assignment assign(ValueLocation location, KeyPath path, @Nullable ScalarValue value) {
        return new Assignment(location.documentIn(current).orElseThrow(), path, value);
    }

    /** Removes a key, and the mappings and list items that were added to hold it, unless they hold more by now. */
    private YamlFile remove(YamlFile file, ValueLocation location) {
        JsonNode now = file.documents().get(location.documentIn(current).orElseThrow());
        Function<KeyPath, Optional<ScalarValue>> old =
                path -> location.documentIn(before).flatMap(index -> before.read(index, path));
        KeyPath path = location.path();
        while (path.size() > 1 && old.apply(path.parent()).isEmpty() && holdsOneValue(now, path.parent())) {
            path = path.parent();
        }
        YamlFile removed = file.with(List.of(assign(location, path, null)));
        KeyPath parent = path.parent();
        Optional<ScalarValue> wasNull =
                old.apply(parent).filter(value -> value.value().isNull());
        return wasNull.isPresent() && parent.size() > 0 && holdsOneValue(now, parent)
                ? removed.with(List.of(assign(location, parent, wasNull.get())))
                : removed;
    }

    private static boolean holdsOneValue(JsonNode document, KeyPath path) {
        return path.in(document).size() == (path.last().startsWith(KeyPath.BY_NAME) ? 2 : 1);
    }
}
