package io.jenkins.plugins.gitopsapply.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The files that every run leaves. */
public final class ReportFiles {
    private ReportFiles() {}

    /** Writes them into a folder, and returns their names. */
    public static Set<String> write(Report report, Path folder) throws IOException {
        Map<String, String> files = Map.of(
                "report.json", Json.pretty(report) + "\n",
                "report.diff", TextReport.diff(report),
                "report.md", MarkdownReport.of(report),
                "report.html", HtmlReport.of(report),
                // Jenkins serves artifacts under a policy that allows stylesheets, but no inline style.
                "report.css", stylesheet());
        Files.createDirectories(folder);
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.write(folder.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
        }
        return files.keySet();
    }

    private static String stylesheet() throws IOException {
        try (InputStream css = requireNonNull(ReportFiles.class.getResourceAsStream("report.css"))) {
            return new String(css.readAllBytes(), UTF_8);
        }
    }
}
