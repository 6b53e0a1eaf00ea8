package io.jenkins.plugins.gitopsapply.reference;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A page with a section for each family of entries. A group of rows that several families have stands once, at the end. */
public final class ReferencePage {
    private static final String WRITE = "reference.write";
    private static final String MARKER = "<!-- The rest of this page is generated. See testing.md. -->\n";

    private final List<String> columns;
    private final List<ReferenceEntry> entries;
    private final Collection<List<ReferenceEntry>> families;
    private final Map<String, List<ReferenceRow>> shared = new TreeMap<>();

    public ReferencePage(List<String> columns, List<ReferenceEntry> entries) {
        this.columns = columns;
        this.entries = entries;
        families = inOrder(entries.stream(), ReferenceEntry::family).values();
        inOrder(rows(entries), ReferenceRow::group).forEach((group, rows) -> {
            // Where entries describe one name differently, the most common description is the group's.
            List<ReferenceRow> common = inOrder(rows.stream(), ReferenceRow::name).values().stream()
                    .map(variants -> Collections.max(variants, comparingLong(this::familiesWith)))
                    .filter(row -> familiesWith(row) > 1)
                    .toList();
            long declaringFamilies = families.stream()
                    .filter(family -> rows(family).anyMatch(row -> row.group().equals(group)))
                    .count();
            if (declaringFamilies > 1 && common.size() > 1) {
                shared.put(group, common);
            }
        });
    }

    /** {@code GitLogin} as "Git login". */
    public static String title(String camelCase) {
        String words = camelCase.replaceAll("(?<=[a-z])(?=[A-Z])|-", " ").toLowerCase(Locale.ROOT);
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    /** Compares this with the committed page, whose text above the marker is written by hand. */
    public void check(Path file) throws IOException {
        assertThat(entries.stream().flatMap(ReferencePage::withoutHelp))
                .as("These have no help")
                .isEmpty();
        String committed = Files.readString(file);
        assertThat(committed).contains(MARKER);
        String generated = committed.substring(0, committed.indexOf(MARKER)) + MARKER + markdown();
        if (Boolean.getBoolean(WRITE)) {
            Files.writeString(file, generated);
        }
        assertThat(file)
                .as("The page differs from the code. To rewrite it, run this test with -D%s=true", WRITE)
                .hasContent(generated);
    }

    private static Stream<String> withoutHelp(ReferenceEntry entry) {
        return Stream.concat(
                Stream.of(entry.name()).filter(name -> entry.help().isBlank()),
                entry.rows().stream().filter(row -> row.help().isBlank()).map(row -> entry.name() + " " + row.name()));
    }

    String markdown() {
        var blocks = new ArrayList<String>();
        blocks.add(table(
                List.of("Name", "Purpose"),
                families.stream()
                        .flatMap(family -> family.stream()
                                .map(entry ->
                                        List.of(link("`" + entry.name() + "`", heading(family)), entry.summary())))));
        families.forEach(family -> blocks.addAll(section(family)));
        shared.forEach((group, rows) -> {
            blocks.add("## " + group);
            blocks.add(table(columns, rows.stream().map(ReferenceRow::cells)));
        });
        return "\n" + String.join("\n\n", blocks) + "\n";
    }

    private List<String> section(List<ReferenceEntry> family) {
        var blocks = new ArrayList<>(List.of("## " + heading(family)));
        family.forEach(entry -> blocks.add((family.size() > 1 ? "`" + entry.name() + "`: " : "") + entry.help()));
        List<String> groups =
                shared.keySet().stream().filter(group -> takes(family, group)).toList();
        List<ReferenceRow> own = rows(family)
                .distinct()
                .filter(row -> !has(family, row)
                        || groups.stream()
                                .flatMap(group -> shared.getOrDefault(group, List.of()).stream())
                                .noneMatch(common -> common.cells().equals(row.cells())))
                .toList();
        if (!groups.isEmpty()) {
            blocks.add("Shared groups"
                    + groups.stream()
                            .map(group ->
                                    link(group, group) + exceptions(family, shared.getOrDefault(group, List.of())))
                            .collect(joining(", ", ": ", ".")));
        }
        if (!own.isEmpty()) {
            blocks.add(table(columns, own.stream().map(row -> cellsIn(family, row))));
        }
        return blocks;
    }

    /** A few rows that only happen to read like a group's stay in their own section. */
    private boolean takes(List<ReferenceEntry> family, String group) {
        List<ReferenceRow> rows = shared.getOrDefault(group, List.of());
        long taken = rows.stream().filter(row -> has(family, row)).count();
        return taken > 2
                || (taken > 1 && rows(family).anyMatch(row -> row.group().equals(group)));
    }

    private static List<String> cellsIn(List<ReferenceEntry> family, ReferenceRow row) {
        List<String> takers = family.stream()
                .filter(entry -> entry.has(row))
                .map(entry -> "`" + entry.name() + "`")
                .toList();
        var cells = new ArrayList<>(row.cells());
        if (takers.size() < family.size()) {
            cells.set(cells.size() - 1, "Only " + list(takers) + ". " + row.help());
        }
        return cells;
    }

    private static String exceptions(List<ReferenceEntry> family, List<ReferenceRow> group) {
        List<String> names = rows(family).map(ReferenceRow::name).toList();
        List<String> missing = group.stream()
                .map(ReferenceRow::name)
                .filter(name -> !names.contains(name))
                .toList();
        return missing.isEmpty() ? "" : " (without " + list(missing) + ")";
    }

    private long familiesWith(ReferenceRow row) {
        return families.stream().filter(family -> has(family, row)).count();
    }

    private static boolean has(List<ReferenceEntry> family, ReferenceRow row) {
        return family.stream().allMatch(entry -> entry.has(row));
    }

    private static Stream<ReferenceRow> rows(List<ReferenceEntry> entries) {
        return entries.stream().flatMap(entry -> entry.rows().stream());
    }

    private static <K, T> Map<K, List<T>> inOrder(Stream<T> items, Function<T, K> key) {
        return items.collect(groupingBy(key, LinkedHashMap::new, toList()));
    }

    private static String heading(List<ReferenceEntry> family) {
        return list(family.stream().map(ReferenceEntry::name).toList());
    }

    private static String list(List<String> items) {
        int last = items.size() - 1;
        return (last > 0 ? String.join(", ", items.subList(0, last)) + " and " : "") + items.get(last);
    }

    private static String link(String text, String heading) {
        return "[" + text + "](#"
                + heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-') + ")";
    }

    private static String table(List<String> columns, Stream<List<String>> rows) {
        return Stream.concat(
                        Stream.of(line(columns), "|---".repeat(columns.size()) + "|"), rows.map(ReferencePage::line))
                .collect(joining("\n"));
    }

    private static String line(List<String> cells) {
        return cells.stream().map(cell -> cell.replace("|", "\\|")).collect(joining(" | ", "| ", " |"));
    }
}
