package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.ReportFiles;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where a run's report goes. It never holds an earlier run's, even if this one dies before it has written its own. */
final class ReportFolder {
    static final String FLAG = "--report-dir";
    private static final String REMEDY = "Give " + FLAG + " a folder that can be written.";

    @Option(
            names = FLAG,
            paramLabel = "DIR",
            description = "Where to write report.json, .diff, .md and .html. Default: gitops-apply-report.")
    String path = "gitops-apply-report";

    /** The command's own parser may have stopped before it reached the flag. */
    static void clearAfterBadUsage(String[] arguments, ProcessEnvironment shell) {
        var folder = new ReportFolder();
        try {
            new CommandLine(folder)
                    .setExpandAtFiles(false)
                    .setUnmatchedArgumentsAllowed(true)
                    .parseArgs(arguments);
            folder.clear(shell);
        } catch (CommandLine.ParameterException | Failure e) {
            shell.err().println("An earlier run's report may still be in the report folder.");
        }
    }

    void clear(ProcessEnvironment shell) {
        try {
            ReportFiles.delete(shell.directory().resolve(path));
        } catch (IOException | InvalidPathException e) {
            throw new Failure(
                    "The report folder " + path + " cannot be written, or cleared of an earlier run's report.", REMEDY);
        }
    }

    /** Returns whether that worked, and says so if it did not. */
    boolean save(Report report, ProcessEnvironment shell) {
        try {
            ReportFiles.write(report, shell.directory().resolve(path));
            return true;
        } catch (IOException | InvalidPathException e) {
            shell.err()
                    .println("The run " + report.outcome().word() + ", but its report cannot be written to " + path
                            + ".");
            shell.err().println(REMEDY);
            return false;
        }
    }
}
