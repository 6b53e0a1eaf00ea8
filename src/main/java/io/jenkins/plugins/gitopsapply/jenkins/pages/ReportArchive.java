package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import hudson.FilePath;
import hudson.Launcher;
import hudson.Util;
import hudson.console.HyperlinkNote;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.ReportFiles;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jenkins.util.BuildListenerAdapter;
import jenkins.util.VirtualFile;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Keeps a run's report files among the build's artifacts, wherever those are stored. */
@Restricted(NoExternalUse.class)
public final class ReportArchive {
    private ReportArchive() {}

    /**
     * Archives a finished run's report, and returns it as plain maps and lists for a Pipeline. If it cannot be
     * archived, that becomes one of its warnings, and the run's outcome stands.
     *
     * @param id from {@link ReportsAction#reserve}
     */
    public static Map<String, Object> publish(Report finished, String id, Run<?, ?> build, TaskListener listener)
            throws InterruptedException {
        ReportEntry entry = requireNonNull(ReportsAction.of(build).getDynamic(id));
        Report report = finished;
        TextReport.result(report).ifPresent(listener.getLogger()::println);
        try {
            archive(report, entry, listener);
            listener.getLogger().println("Report: " + HyperlinkNote.encodeTo("/" + entry.getPath(), entry.getFolder()));
        } catch (IOException | RuntimeException e) {
            String warning = "The report could not be archived: " + e;
            listener.getLogger().println("Warning: " + warning);
            report = finished.withWarnings(List.of(warning));
        } finally {
            entry.record(report);
        }

        var result = new LinkedHashMap<String, Object>();
        Json.tree(report)
                .properties()
                .forEach(field -> result.put(field.getKey(), Json.convert(field.getValue(), Object.class)));
        result.put("url", entry.getUrl());
        result.put("markdown", MarkdownReport.of(report));
        return result;
    }

    /** Archives the report of a run that goes on, for a build that cannot be resumed if Jenkins dies. */
    public static void keepUntilPublished(Report running, String id, Run<?, ?> build, TaskListener listener) {
        ReportEntry entry = requireNonNull(ReportsAction.of(build).getDynamic(id));
        try {
            entry.record(running);
            archive(running, entry, listener);
        } catch (IOException | RuntimeException e) {
            listener.getLogger().println("Warning: The plan could not be archived: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The files are made on the controller, so that they exist even when the agent is lost or there is none. */
    private static void archive(Report report, ReportEntry entry, TaskListener listener)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("gitops-apply");
        try {
            Map<String, String> files = ReportFiles.write(report, folder).stream()
                    .collect(Collectors.toMap(name -> entry.getFolder() + name, name -> name));
            entry.getBuild()
                    .pickArtifactManager()
                    .archive(
                            new FilePath(folder.toFile()),
                            new Launcher.LocalLauncher(listener),
                            BuildListenerAdapter.wrap(listener),
                            files);
        } finally {
            Util.deleteRecursive(folder.toFile());
        }
    }

    /** Empty where the file is gone, or a build has archived something else in its place. */
    static Optional<Report> read(ReportEntry entry) throws IOException {
        VirtualFile file = entry.getBuild().getArtifactManager().root().child(entry.getFolder() + "report.json");
        if (!file.isFile()) {
            return Optional.empty();
        }
        try (InputStream json = file.open()) {
            return Optional.of(Json.read(new String(json.readAllBytes(), UTF_8), Report.class));
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
