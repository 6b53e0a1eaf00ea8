package io.jenkins.plugins.gitopsapply.reference;

import java.util.List;

/**
 * An argument, flag or setting.
 *
 * @param name as Markdown
 * @param group the title of the part of a form, or the class of flags, that declares it
 * @param cells its row in a table, as Markdown; the last cell is its help
 */
public record ReferenceRow(String name, String group, List<String> cells) {
    String help() {
        return cells.get(cells.size() - 1);
    }
}
