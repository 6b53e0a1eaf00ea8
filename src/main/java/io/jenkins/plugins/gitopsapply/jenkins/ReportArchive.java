package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNullElse;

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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import jenkins.model.Jenkins;
import jenkins.util.BuildListenerAdapter;

/** Keeps a run's report files among the build's artifacts, wherever those are stored. */
public final class ReportArchive {
    private static final String FOLDER = "gitops-apply/";

    private ReportArchive() {}

    /**
     * Archives a finished run's report, and returns it as plain maps and lists for a Pipeline.
     *
     * @param id from {@link ReportsAction#reserve}
     */
    public static Map<String, Object> publish(Report report, String id, Run<?, ?> run, TaskListener listener)
            throws IOException, InterruptedException {
        archive(report, FOLDER + id + "/", run, listener);
        ReportsAction.of(run).record(id, report);
        run.save();
        String page = run.getUrl() + "artifact/" + FOLDER + id + "/report.html";
        listener.getLogger().println("Report: " + HyperlinkNote.encodeTo("/" + page, FOLDER + id));

        var result = new LinkedHashMap<String, Object>();
        Json.tree(report)
                .properties()
                .forEach(field -> result.put(field.getKey(), Json.convert(field.getValue(), Object.class)));
        result.put("url", requireNonNullElse(Jenkins.get().getRootUrl(), "/") + page);
        result.put("markdown", MarkdownReport.of(report));
        return result;
    }

    /** The files are made on the controller, so that they exist even when the agent is lost or there is none. */
    private static void archive(Report report, String prefix, Run<?, ?> run, TaskListener listener)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("gitops-apply");
        try {
            Map<String, String> files = ReportFiles.write(report, folder).stream()
                    .collect(Collectors.toMap(name -> prefix + name, name -> name));
            run.pickArtifactManager()
                    .archive(
                            new FilePath(folder.toFile()),
                            new Launcher.LocalLauncher(listener),
                            BuildListenerAdapter.wrap(listener),
                            files);
        } finally {
            Util.deleteRecursive(folder.toFile());
        }
    }
}
