package io.jenkins.plugins.gitopsapply.cli.run;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.ReportFiles;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where a run's report goes. It never holds an earlier run's, even if this one dies before it has written its own. */
@Restricted(NoExternalUse.class)
public final class ReportFolder {
    public static final String FLAG = "--report-dir";
    private static final String REMEDY = "Give " + FLAG + " a folder that can be written.";

    @Option(
            names = FLAG,
            paramLabel = "DIR",
            description = "Where to write report.json, .diff, .md and .html. Default: gitops-apply-report.")
    String path = "gitops-apply-report";

    /** The command's own parser may have stopped before it reached the flag. */
    public static void clearAfterBadUsage(String[] arguments, ProcessEnvironment process) {
        var folder = new ReportFolder();
        try {
            new CommandLine(folder)
                    .setExpandAtFiles(false)
                    .setUnmatchedArgumentsAllowed(true)
                    .parseArgs(arguments);
            folder.clear(process);
        } catch (CommandLine.ParameterException | Failure e) {
            process.err().println("An earlier run's report may still be in the report folder.");
        }
    }

    void clear(ProcessEnvironment process) {
        try {
            ReportFiles.delete(process.directory().resolve(path));
        } catch (IOException | InvalidPathException e) {
            throw new Failure(
                    "The report folder " + path + " cannot be written, or cleared of an earlier run's report.", REMEDY);
        }
    }

    /** A shell's wildcard names the earlier report too, or its folder, before {@link #clear} empties that. */
    public List<String> withoutCleared(List<String> paths, ProcessEnvironment process) {
        Path folder = process.directory().resolve(path).normalize();
        List<String> rest =
                paths.stream().filter(each -> !isCleared(each, folder, process)).toList();
        return rest.isEmpty() ? paths : rest;
    }

    private static boolean isCleared(String name, Path folder, ProcessEnvironment process) {
        try {
            Path given = process.directory().resolve(name).normalize();
            return given.equals(folder)
                    ? Arrays.equals(folder.toFile().list(), new String[0])
                    : folder.equals(given.getParent()) && ReportFiles.includes(String.valueOf(given.getFileName()));
        } catch (InvalidPathException e) {
            // Windows allows no wildcard in a path.
            return false;
        }
    }

    /** Returns whether that worked, and says so if it did not. */
    boolean save(Report report, ProcessEnvironment process) {
        try {
            ReportFiles.write(report, process.directory().resolve(path));
            return true;
        } catch (IOException | InvalidPathException e) {
            process.err()
                    .println("The run " + report.outcome().word() + ", but its report cannot be written to " + path
                            + ".");
            process.err().println(REMEDY);
            return false;
        }
    }
}
