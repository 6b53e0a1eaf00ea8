package io.jenkins.plugins.gitopsapply.report;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A line of {@link TextReport#plan}, and what it stands for, so that a console can colour it. */
@Restricted(NoExternalUse.class)
public record PlanLine(String text, LineKind kind) {
    private static final int INDENT = 4;
    private static final Pattern RESOURCE_HEADING = Pattern.compile(" {4}[-+~>=] [a-z]+ \\w+ \".*");

    public static List<PlanLine> of(String plan) {
        var lines = new ArrayList<PlanLine>();
        // A line's sign is found by its column: the hyphen of an unchanged YAML list item must not look like a removal.
        int diffColumn = INDENT;
        for (String line : plan.lines().toList()) {
            int column = line.length() - line.stripLeading().length();
            if (column == 0) {
                diffColumn = INDENT;
            }
            boolean resource = RESOURCE_HEADING.matcher(line).matches();
            boolean signed = !line.isBlank() && (column == 0 || resource || column == diffColumn);
            lines.add(new PlanLine(line, signed ? LineKind.ofSign(line.charAt(column)) : LineKind.OTHER));
            if (resource) {
                diffColumn = 2 * INDENT;
            }
        }
        return lines;
    }

    public enum LineKind {
        ADDED,
        REMOVED,
        CHANGED,
        OTHER;

        private static LineKind ofSign(char sign) {
            return switch (sign) {
                case '+' -> ADDED;
                case '-' -> REMOVED;
                case '~', '>' -> CHANGED;
                default -> OTHER;
            };
        }
    }
}
