package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.get.GetFilter;
import io.jenkins.plugins.gitopsapply.argocd.get.GetOperation;
import io.jenkins.plugins.gitopsapply.argocd.get.GetOutput;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code get}. Its standard output is the objects alone, so that it can be saved as a manifest. */
@Command(
        description = "Print live objects as YAML or as a table, with secrets masked.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class GetCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Parameters(
            index = "0",
            paramLabel = "KIND",
            description =
                    "Application, ApplicationSet, AppProject, Cluster, Repository, RepositoryCredentials, TLSCertificate, SSHKnownHost, GPGKey, or all.")
    String kind = "";

    @Parameters(index = "1..*", paramLabel = "NAME", description = "The objects' names. Default: all of that kind.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "A label selector, in place of names.")
    @Nullable
    String selector;

    @Option(names = "--project", paramLabel = "NAME", description = "Only the objects of this project.")
    @Nullable
    String project;

    @Option(
            names = "--unowned",
            description = "Only the objects that no owner, ApplicationSet or parent application manages.")
    boolean unowned;

    @Option(
            names = "--table",
            paramLabel = "status|history|resources",
            description =
                    "Print a table: the objects' status, applications' history, or the resources of named applications.")
    @Nullable
    String table;

    @Option(
            names = "--export",
            description =
                    "Print manifests to start from, without status or what the server added. What an ApplicationSet or a parent application manages is left out, unless it is named.")
    boolean export;

    @Option(
            names = "--include-generated",
            description = "With --export: also what an ApplicationSet or a parent application manages.")
    boolean includeGenerated;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    GetCommand(ProcessEnvironment process) {
        this.process = process;
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                RunAction.GET,
                () -> new GetOperation(
                        connection.connection(process),
                        new GetFilter(kind, names, selector, project, unowned),
                        new GetOutput(export, includeGenerated, table)));
    }
}
