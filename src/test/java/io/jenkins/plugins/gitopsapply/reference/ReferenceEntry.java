package io.jenkins.plugins.gitopsapply.reference;

import java.util.List;

/**
 * A step, command or form of settings.
 *
 * @param family what declares its arguments; the entries of one family share a section
 * @param help as Markdown, with a first sentence that can stand alone
 */
public record ReferenceEntry(String name, Object family, String help, List<ReferenceRow> rows) {
    boolean has(ReferenceRow row) {
        return rows.stream().anyMatch(own -> own.cells().equals(row.cells()));
    }

    String summary() {
        return help.split("(?<=\\.) (?=[A-Z`])", 2)[0];
    }
}
