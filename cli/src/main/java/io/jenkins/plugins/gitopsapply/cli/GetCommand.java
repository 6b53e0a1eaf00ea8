package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.GetOperation;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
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
        description = "Print live objects as YAML, with secrets masked.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class GetCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Parameters(
            index = "0",
            paramLabel = "KIND",
            description =
                    "Application, ApplicationSet, AppProject, Cluster, Repository, RepositoryCredentials, TLSCertificate, SSHKnownHost or GPGKey.")
    String kind = "";

    @Parameters(index = "1..*", paramLabel = "NAME", description = "Default: all of that kind.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "A label selector, in place of names.")
    @Nullable
    String selector;

    @Option(names = "--export", description = "Print manifests to start from, without status or what the server added.")
    boolean export;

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
                () -> new GetOperation(connection.connection(process), kind, names, selector, export));
    }
}
