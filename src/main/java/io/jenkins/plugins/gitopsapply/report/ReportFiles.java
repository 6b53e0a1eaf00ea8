package io.jenkins.plugins.gitopsapply.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The files that every run leaves. Each is whole or absent, and where report.json is there, so are the others. */
@Restricted(NoExternalUse.class)
public final class ReportFiles {
    private static final List<Format> FORMATS = List.of(
            // Jenkins serves artifacts under a policy that allows stylesheets, but no inline style.
            new Format("report.css", report -> stylesheet()),
            new Format("report.html", HtmlReport::of),
            new Format("report.md", MarkdownReport::of),
            new Format("report.diff", TextReport::diff),
            new Format("report.json", report -> Json.pretty(report) + "\n"));

    private ReportFiles() {}

    /** Writes them into a folder, and returns their names. */
    public static Set<String> write(Report report, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (Format format : FORMATS) {
            // Files.createTempFile would let only its owner read it.
            Path draft = folder.resolve("." + UUID.randomUUID());
            try {
                Files.write(draft, format.text().apply(report).getBytes(UTF_8));
                Files.move(draft, folder.resolve(format.name()), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return FORMATS.stream().map(Format::name).collect(Collectors.toSet());
    }

    /** Whether one of them has this name. */
    public static boolean includes(String name) {
        return FORMATS.stream().anyMatch(format -> format.name().equals(name));
    }

    /** Deletes those that are in a folder, and nothing else. */
    public static void delete(Path folder) throws IOException {
        for (int i = FORMATS.size() - 1; i >= 0; i--) {
            Files.deleteIfExists(folder.resolve(FORMATS.get(i).name()));
        }
    }

    private static String stylesheet() {
        try (InputStream css = requireNonNull(ReportFiles.class.getResourceAsStream("report.css"))) {
            return new String(css.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Format(String name, Function<Report, String> text) {}
}
