package io.jenkins.plugins.gitopsapply.report;

import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A report as Markdown, short enough for a pull-request comment. */
@Restricted(NoExternalUse.class)
public final class MarkdownReport {
    /** GitHub takes 65,536 characters; the rest is room for the caller's own words. */
    private static final int LONGEST = 60_000;

    private static final int LONGEST_BLOCK = 12_000;

    private MarkdownReport() {}

    public static String of(Report report) {
        var text = new StringBuilder("### " + code(report.title()) + "\n\n**" + report.result() + "**");
        Optional.ofNullable(report.target())
                .ifPresent(target -> text.append(" on ").append(code(target)));
        text.append("\n\n");
        Optional.ofNullable(report.error()).ifPresent(error -> text.append(block("text", error.text())));
        if (!report.warnings().isEmpty()) {
            text.append("**Warnings**\n\n").append(block("text", String.join("\n", report.warnings())));
        }
        int omitted = 0;
        for (String section : sections(report)) {
            if (text.length() + section.length() <= LONGEST) {
                text.append(section);
            } else {
                omitted++;
            }
        }
        if (omitted > 0) {
            text.append("**")
                    .append(omitted)
                    .append(" more changes are left out here.** `report.diff` has them all.\n\n");
        }
        Optional.ofNullable(report.digest())
                .ifPresent(
                        digest -> text.append("Digest: ").append(code(digest)).append('\n'));
        return TextReport.printable(text.toString());
    }

    private static List<String> sections(Report report) {
        return Stream.concat(
                        report.promotions().stream()
                                .map(promotion -> promotion.line(MarkdownReport::code, MarkdownReport::link) + "\n\n"),
                        changes(report).stream())
                .toList();
    }

    private static String link(String text, @Nullable String address) {
        return Promotion.link(address)
                .map(url -> "[" + code(text) + "](" + url + ")")
                .orElseGet(() -> code(text));
    }

    private static List<String> changes(Report report) {
        return report.noteworthy().stream()
                .flatMap(change -> Stream.concat(
                        Stream.of(section("#### ", change)),
                        change.resources().stream().map(resource -> section("##### ", resource))))
                .toList();
    }

    private static String section(String level, Change change) {
        return level + code(TextReport.heading(change)) + "\n\n"
                + (change.diff().isEmpty() ? "" : block("diff", change.diff()))
                + (change.notes().isEmpty() ? "" : block("text", String.join("\n", change.notes())));
    }

    /** Inside a code span or block, no text can become markup, a link or a mention. */
    public static String code(String text) {
        String fence = fence(text, 1);
        String padding = fence.length() > 1 ? " " : "";
        return fence + padding + text.replaceAll("\\R", " ") + padding + fence;
    }

    private static String block(String language, String text) {
        String shown =
                text.length() <= LONGEST_BLOCK ? text : text.substring(0, text.lastIndexOf('\n', LONGEST_BLOCK) + 1);
        long cut = text.lines().count() - shown.lines().count();
        String fence = fence(shown, 3);
        return fence + language + "\n" + shown.stripTrailing() + "\n" + fence + "\n\n"
                + (cut == 0 ? "" : cut + " more lines are left out here; `report.diff` has them.\n\n");
    }

    /** Backticks that nothing in the text can close. */
    public static String fence(String text, int shortest) {
        int longestRun = Pattern.compile("`+")
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        return "`".repeat(Math.max(shortest, longestRun + 1));
    }
}
