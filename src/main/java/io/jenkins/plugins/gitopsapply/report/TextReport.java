package io.jenkins.plugins.gitopsapply.report;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A report as plain text: for the console, and as a unified diff. */
@Restricted(NoExternalUse.class)
public final class TextReport {
    private static final int MOST_LINES_PER_CHANGE = 200;

    private TextReport() {}

    /** The plan, with long diffs cut short. Its warnings come last, where the console shows them without scrolling. */
    public static String plan(Report report) {
        if (report.action() == RunAction.GET) {
            return "Objects: " + report.summary() + ".";
        }
        var text = new StringBuilder();
        PlainCreations counted = PlainCreations.among(report.changes());
        for (Change change : report.changes()) {
            if ((change.action() != Change.Action.NONE || !change.notes().isEmpty()) && !counted.include(change)) {
                text.append(section(change));
                PlainCreations countedResources = PlainCreations.among(change.resources());
                change.resources().stream()
                        .filter(resource -> !countedResources.include(resource))
                        .forEach(resource -> text.append(section(resource).indent(4)));
                countedResources
                        .summary()
                        .ifPresent(summary ->
                                text.append("    + create ").append(summary).append('\n'));
                text.append('\n');
            }
        }
        counted.summary()
                .ifPresent(summary -> text.append("+ create ").append(summary).append("\n\n"));
        report.warnings()
                .forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
        int unchanged = report.changes().size() - report.effective().size();
        return text + "Plan: " + report.summary() + (unchanged == 0 ? "" : " (" + unchanged + " unchanged)")
                + ". Digest: " + report.digest();
    }

    /** The console's last line for a run that had something to write, such as "Result: 6 created." */
    public static Optional<String> result(Report report) {
        return report.action().writes() && report.changed() && report.outcome() == Outcome.SUCCEEDED
                ? Optional.of("Result: " + report.result() + ".")
                : Optional.empty();
    }

    private static String section(Change change) {
        var text = new StringBuilder(sign(change.action()) + " " + heading(change) + "\n");
        List<String> lines = change.diff().lines().toList();
        lines.stream()
                .limit(MOST_LINES_PER_CHANGE)
                .skip(1)
                .forEach(line -> text.append("    ")
                        .append(line.startsWith("@@") ? " ..." : line)
                        .append('\n'));
        if (lines.size() > MOST_LINES_PER_CHANGE) {
            text.append("    (")
                    .append(lines.size() - MOST_LINES_PER_CHANGE)
                    .append(" more lines are in report.diff)\n");
        }
        change.notes().forEach(note -> text.append("    Note: ").append(note).append('\n'));
        return text.toString();
    }

    /** Every change in full. What is not part of a diff stands in comment lines. */
    public static String diff(Report report) {
        var text = new StringBuilder();
        comment(text, report.title() + ": " + report.result());
        Optional.ofNullable(report.error()).ifPresent(error -> comment(text, error.text()));
        report.warnings().forEach(warning -> comment(text, "Warning: " + warning));
        report.noteworthy().forEach(change -> patch(text, "", change));
        return printable(text.toString());
    }

    private static void patch(StringBuilder text, String folder, Change change) {
        String path = folder + change.kind() + "/" + change.subject().qualifiedName();
        text.append('\n');
        comment(text, heading(change));
        change.notes().forEach(note -> comment(text, note));
        if (!change.diff().isEmpty()) {
            text.append("--- ")
                    .append(change.action() == Change.Action.CREATE ? "/dev/null" : "live/" + path)
                    .append('\n');
            text.append("+++ ")
                    .append(change.action() == Change.Action.DELETE ? "/dev/null" : "declared/" + path)
                    .append('\n');
            text.append(change.diff());
        }
        change.resources().forEach(resource -> patch(text, path + "/", resource));
    }

    /** Such as {@code update Application "web" at 4f2a91c (failed)}. */
    static String heading(Change change) {
        String revision = change.revision();
        Change.Status status = change.status();
        return change.verb() + " " + change.subject()
                + (revision == null ? "" : " at " + Revisions.shortened(revision))
                + (status == null || (status == Change.Status.DONE && !change.proposed())
                        ? ""
                        : " (" + change.statusText() + ")");
    }

    /** Replaces the control characters with which a text could move the cursor, hide lines or forge a console link. */
    public static String printable(String text) {
        return text.replace("\r\n", "\n").replaceAll("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]", "\uFFFD");
    }

    private static void comment(StringBuilder text, String words) {
        words.lines().forEach(line -> text.append("# ").append(line).append('\n'));
    }

    private static char sign(Change.Action action) {
        return switch (action) {
            case CREATE -> '+';
            case UPDATE -> '~';
            case DELETE -> '-';
            case SYNC -> '>';
            case NONE -> '=';
        };
    }
}
