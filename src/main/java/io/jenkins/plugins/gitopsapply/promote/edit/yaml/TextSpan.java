package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One YAML node, and where it is in the text. Positions count Java characters.
 *
 * @param start where its anchor or tag starts, if it has one
 * @param content where its first quote, bracket, dash or letter is
 * @param end just after its last character, so before any comment or blank line
 * @param value what it means, with aliases and merge keys expanded
 * @param text of a scalar: as written, without quotes and escapes
 * @param children the items of a list; the keys and values of a mapping, in turn; the node that an alias stands for
 * @param size how many nodes it has, with aliases expanded
 */
record TextSpan(
        Form form, int start, int content, int end, JsonNode value, String text, List<TextSpan> children, long size) {
    static final String MERGE_KEY = "<<";

    enum Form {
        SCALAR,
        ALIAS,
        BLOCK,
        FLOW
    }

    TextSpan resolved() {
        return form == Form.ALIAS ? children.get(0) : this;
    }

    /** How many entries or items a collection has in the text. */
    int count() {
        return value.isObject() ? children.size() / 2 : children.size();
    }

    /** The key of an entry, or the item. */
    TextSpan head(int index) {
        return children.get(value.isObject() ? 2 * index : index);
    }

    /** The value of an entry, or the item. */
    TextSpan member(int index) {
        return children.get(value.isObject() ? 2 * index + 1 : index);
    }

    /** The entries or items that a step picks, without merged ones. */
    List<Integer> positions(String step) {
        return value.isArray()
                ? KeyPath.positions(value, step)
                : IntStream.range(0, value.isObject() ? count() : 0)
                        .filter(i -> head(i).text().equals(step))
                        .boxed()
                        .toList();
    }

    /** The node that a step picks, also through an alias or a merge key. */
    Optional<TextSpan> child(String step) {
        TextSpan node = resolved();
        List<Integer> own = node.positions(step);
        if (!own.isEmpty()) {
            return Optional.of(node.member(own.get(node.value.isArray() ? 0 : own.size() - 1)));
        }
        return node.positions(MERGE_KEY).stream()
                .map(i -> node.member(i).resolved())
                .flatMap(merged -> merged.value.isArray() ? merged.children.stream() : Stream.of(merged))
                .flatMap(merged -> merged.child(step).stream())
                .findFirst();
    }

    Optional<TextSpan> find(KeyPath path) {
        Optional<TextSpan> node = Optional.of(this);
        for (String step : path.steps()) {
            node = node.flatMap(parent -> parent.child(step));
        }
        return node;
    }

    /** This node and all below it, in the order of the text. */
    Stream<TextSpan> all() {
        return form == Form.ALIAS
                ? Stream.of(this)
                : Stream.concat(Stream.of(this), children.stream().flatMap(TextSpan::all));
    }
}
