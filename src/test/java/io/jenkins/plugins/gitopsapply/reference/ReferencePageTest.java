package io.jenkins.plugins.gitopsapply.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReferencePageTest {
    private static final List<String> COLUMNS = List.of("Flag", "Meaning");

    private static ReferenceRow row(String name, String group, String help) {
        return new ReferenceRow(name, group, List.of(name, help));
    }

    @Test
    void aSharedRowStandsOnceAndEachSectionSaysWhatItLacks() {
        ReferenceRow timeout = row("timeout", "Run flags", "The deadline.");
        ReferenceRow label = row("label", "Run flags", "A title.");
        ReferenceRow digest = row("digest", "Run flags", "Of a plan.");
        ReferenceRow file = row("file", "Manifest flags", "A | B.");
        ReferenceRow destroy = row("destroy", "Plan flags", "Deletions.");
        var page = new ReferencePage(
                COLUMNS,
                List.of(
                        new ReferenceEntry(
                                "plan", 1, "Shows. Writes nothing.", List.of(file, destroy, timeout, label, digest)),
                        new ReferenceEntry("apply", 1, "Writes.", List.of(file, timeout, label, digest)),
                        new ReferenceEntry(
                                "sync", 2, "Syncs.", List.of(timeout, row("label", "Run flags", "Its own."), digest)),
                        new ReferenceEntry("get", 3, "Reads.", List.of(timeout, label))));

        assertThat(page.markdown())
                .contains("| [`plan`](#plan-and-apply) | Shows. |", "| destroy | Only `plan`. Deletions. |")
                .contains("| label | Its own. |", "Reads.\n\nShared groups: [Run flags](#run-flags) (without digest).")
                .containsOnlyOnce("(without")
                .containsOnlyOnce("The deadline.")
                .containsOnlyOnce("| file | A \\| B. |")
                .endsWith("| timeout | The deadline. |\n| label | A title. |\n| digest | Of a plan. |\n");
    }

    @Test
    void aRowWithoutHelpFails() {
        var page = new ReferencePage(
                COLUMNS, List.of(new ReferenceEntry("sync", 1, "Syncs.", List.of(row("force", "Sync flags", "")))));

        assertThatThrownBy(() -> page.check(Path.of("docs/cli.md"))).hasMessageContainingAll("no help", "sync force");
    }
}
