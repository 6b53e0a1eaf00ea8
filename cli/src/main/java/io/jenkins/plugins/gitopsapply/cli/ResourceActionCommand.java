package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.action.ActionOperation;
import io.jenkins.plugins.gitopsapply.argocd.action.ActionRequest;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code action}. */
@Command(
        description = "Run a resource action, such as restart or a Rollout's resume, and wait for the result.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class ResourceActionCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Parameters(index = "0", paramLabel = "APP", description = "The application, as NAME or NAMESPACE/NAME.")
    String application = "";

    @Parameters(
            index = "1",
            paramLabel = "ACTION",
            description = "Argo CD's name for it, such as restart, scale, resume, promote-full, abort or create-job.")
    String action = "";

    @Option(
            names = "--resource",
            required = true,
            paramLabel = "GROUP:KIND:NAME",
            description =
                    "Such as apps:Deployment:web. NAME may be NAMESPACE/NAME, or * for all of that kind. May be repeated.")
    List<String> resources = new ArrayList<>();

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "A parameter of the action, such as replicas=3. May be repeated.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(names = "--plan", description = "Check that the action can run, and run nothing.")
    boolean plan;

    @Option(
            names = "--wait",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description =
                    "Whether to wait until each resource is healthy, or paused until it is resumed. Default: wait.")
    boolean await;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    ResourceActionCommand(ProcessEnvironment process) {
        this.process = process;
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                plan ? RunAction.PLAN : RunAction.APPLY,
                () -> new ActionOperation(
                        connection.connection(process),
                        new ActionRequest(application, action, resources, parameters),
                        await));
    }
}
