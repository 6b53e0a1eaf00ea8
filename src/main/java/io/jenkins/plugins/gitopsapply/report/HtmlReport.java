package io.jenkins.plugins.gitopsapply.report;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A report as a page that needs no script, and reads well even without its stylesheet. */
final class HtmlReport {
    private HtmlReport() {}

    static String of(Report report) {
        var page = new StringBuilder("""
                <!DOCTYPE html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <link rel="stylesheet" href="report.css">
                """);
        page.append(element("title", report.title())).append(element("h1", report.title()));
        page.append(element("p", report.result() + (report.target() == null ? "" : " on " + report.target())));
        Optional.ofNullable(report.error())
                .ifPresent(error -> page.append("<pre class=\"error\">")
                        .append(escape(error.text()))
                        .append("</pre>\n"));
        report.warnings().forEach(warning -> page.append(element("p", "Warning: " + warning)));
        report.promotions()
                .forEach(promotion -> page.append("<p>")
                        .append(promotion.line(HtmlReport::escape, HtmlReport::link))
                        .append("</p>\n"));
        report.noteworthy().forEach(change -> page.append(section(change)));
        Optional.ofNullable(report.digest()).ifPresent(digest -> page.append(element("footer", "Digest: " + digest)));
        return page.append("</html>\n").toString();
    }

    private static String link(String text, @Nullable String address) {
        return Promotion.link(address)
                .map(url -> "<a href=\"" + escape(url) + "\" rel=\"noopener noreferrer\">" + escape(text) + "</a>")
                .orElseGet(() -> escape(text));
    }

    private static String section(Change change) {
        String lines = change.diff().lines().map(HtmlReport::line).collect(joining());
        return "<details open>\n" + element("summary", TextReport.heading(change))
                + (lines.isEmpty() ? "" : "<pre>" + lines + "</pre>\n")
                + change.notes().stream().map(note -> element("p", note)).collect(joining())
                + change.resources().stream().map(HtmlReport::section).collect(joining())
                + "</details>\n";
    }

    private static String line(String line) {
        return element(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span", line);
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
    }

    private static String escape(String text) {
        return TextReport.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
