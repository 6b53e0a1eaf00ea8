package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.ApplyOperation;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.input.InputFlags;
import io.jenkins.plugins.gitopsapply.cli.input.MergeFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ActionCommand;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plan}, {@code apply} and {@code destroy}, which take the same flags. */
@Command(sortOptions = false, abbreviateSynopsis = true)
final class ManifestCommand implements Callable<Integer> {
    private final ProcessEnvironment process;
    private final ActionCommand verb;

    @Mixin
    InputFlags input;

    @Option(names = "--sync", description = "Sync each application that is not deployed at its current commit.")
    boolean sync;

    @Option(names = "--sync-prune", description = "Let that sync delete resources that are no longer in the source.")
    boolean syncPrune;

    @Option(names = "--wait", description = "Wait until each application is Synced and Healthy.")
    boolean await;

    @Option(names = "--owner", paramLabel = "NAME", description = "Record this owner on the objects.")
    @Nullable
    String owner;

    @Option(names = "--prune", description = "Delete the owner's objects that are no longer declared.")
    boolean prune;

    @Option(
            names = "--rename",
            paramLabel = "OLD=NEW",
            description =
                    "Keep the resources of the application OLD when --prune deletes it, for NEW to take over. May be repeated.")
    Map<String, String> rename = new LinkedHashMap<>();

    @Option(
            names = "--release-ownership",
            description = "Take the owner's name off the declared objects, so that it no longer prunes them.")
    boolean releaseOwnership;

    @Option(
            names = "--max-deletes",
            paramLabel = "COUNT",
            description = "Refuse to prune more than this. Default: " + ApplyOptions.DEFAULT_MAX_DELETES + ".")
    int maxDeletes = ApplyOptions.DEFAULT_MAX_DELETES;

    @Option(
            names = "--adopt",
            description = "Take over objects even where that removes fields or they have another owner.")
    boolean adopt;

    @Option(
            names = "--no-validate",
            description = "Save even what Argo CD cannot render or generate, and update an unreachable repository.")
    boolean skipValidation;

    @Option(
            names = "--cascade",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Whether deleting an application deletes its resources. Default: as its finalizer says.")
    @Nullable
    Boolean cascade;

    @Mixin
    MergeFlags merge;

    @Mixin
    DeployFlags.ManifestDeployFlags deploy;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    ManifestCommand(ProcessEnvironment process, ActionCommand verb) {
        this.process = process;
        this.verb = verb;
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                verb.action(),
                () -> new ApplyOperation(connection.connection(process), manifests(), null, settings()));
    }

    private ManifestInput manifests() {
        return input.input(
                reporting.reports.withoutCleared(input.paths(), process),
                merge.manifests(input.paths(), verb.action()),
                process);
    }

    private ApplyOptions settings() {
        Set<ApplyOptions.Switch> switches = ApplyOptions.on(Map.of(
                ApplyOptions.Switch.MERGE,
                merge.merges(verb.action()),
                ApplyOptions.Switch.PRUNE,
                prune,
                ApplyOptions.Switch.RELEASE_OWNERSHIP,
                releaseOwnership,
                ApplyOptions.Switch.ADOPT,
                adopt,
                ApplyOptions.Switch.SKIP_VALIDATION,
                skipValidation,
                ApplyOptions.Switch.STRICT,
                input.strict()));
        DeployOptions options = deploy.options(Map.of(
                DeployOption.SYNC,
                sync,
                DeployOption.SYNC_PRUNE,
                syncPrune,
                DeployOption.WAIT,
                await,
                DeployOption.ROLLBACK_ON_FAILURE,
                merge.rollsBack()));
        return new ApplyOptions(switches, options, input.ignore(), cascade, owner, maxDeletes, rename);
    }
}
