package io.jenkins.plugins.gitopsapply.argocd.selection;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PromoteHint;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationStore;
import io.jenkins.plugins.gitopsapply.argocd.write.GuardedWrite;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Writes an earlier release into each application's spec, and syncs it. Argo CD's own rollback leaves the spec alone,
 * so it is refused under auto-sync and undone by the next sync.
 *
 * @param historyId the entry to go back to
 * @param revision or the commit or targetRevision of that entry; with neither, the release before the present one,
 *     or the present one if a rollback restored it
 */
@Restricted(NoExternalUse.class)
public record RollbackOperation(
        ArgoCdConnection connection,
        ApplicationSelection selection,
        @Nullable Long historyId,
        @Nullable String revision,
        boolean adopt,
        DeployOptions options)
        implements SelectionOperation {
    public RollbackOperation {

        if (historyId != null && (revision != null || selection.names().size() != 1)) {
            throw Failure.invalid(
                    argument("historyId") + " needs exactly one " + argument("name") + ", and cannot be used with "
                            + argument("revision") + ".",
                    "Each application has its own history ids.");
        }
        if (revision != null && revision.isBlank()) {
            throw Failure.invalid(
                    argument("revision") + " is blank.", "Check where its value comes from, or leave it out.");
        }
    }

    @Override
    public Set<String> locks(RunContext context) {
        var client = new ArgoCdClient(connection, context);
        ServerInfo server = client.readServerInfo();
        return selection.find(client, server).stream()
                .map(live -> server.lockName(ArgoCdCrds.APPLICATION, Json.text(live, "/metadata/name")))
                .collect(Collectors.toSet());
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        return preparePlan(context, this::decide);
    }

    private SelectedApplication.SelectedPlan decide(SelectedApplication target) {
        JsonNode live = target.live();
        HistoryEntry release = choose(target);
        ObjectNode restored = release.restoredIn(live);
        Secrets secrets = target.client().context().secrets();
        ApplicationFinder.learnSecrets(restored, live, secrets);
        Comparison comparison = Comparison.of(view(live), view(restored), secrets, Set.of());
        if (comparison.differs() && !adopt) {
            ApplicationFinder.revertingParent(live, restored, ArgoCdCrds.APPLICATION, target.server(), target.client())
                    .ifPresent(revertingParent -> {
                        throw target.refusal(
                                "is managed by " + revertingParent + ", which would revert the rollback.",
                                List.of(),
                                PromoteHint.toRevert(target.id().subject()) + " To roll back here anyway, pass "
                                        + argument("adopt") + ".");
                    });
        }
        PredictedSync present = comparison.differs()
                ? PredictedSync.at(List.of())
                : PredictedSync.of(ApplicationRefresh.upToDateWithRetries(target.id(), target.client()));
        var prediction = new PredictedSync(release.revisions(), present.deployed(), present.compared());
        boolean sync = !prediction.deployed();
        boolean repeated = restoredRelease(live).filter(release::equals).isPresent();
        Change change = prediction
                .describe(target.change(Change.Action.toReach(true, comparison), comparison), sync)
                .withNotes(notes(release, sync, repeated));

        // Its record is written even where the spec is right, so that a rerun knows which way it was going.
        Subject subject = target.id().subject();
        List<Write> writes = comparison.differs() || (sync && !repeated)
                ? List.of(new Write(0, subject, () -> write(target, release, restored)))
                : List.of();
        String goal =
                subject + " " + target.fingerprint(restored).hash() + " pruning " + target.has(DeployOption.SYNC_PRUNE);
        SyncParameters parameters = SyncParameters.PLAIN.with(SyncParameters.Trait.DISPLACE_AUTO_SYNC, true);
        return target.deploy(
                new PlannedChange(change, goal, writes), restored, restored.path("spec"), prediction, parameters);
    }

    private List<String> notes(HistoryEntry release, boolean sync, boolean repeated) {
        if (repeated && historyId == null && revision == null) {
            return List.of((sync ? "This finishes its rollback to " : "It is already rolled back to ") + release
                    + ". To go to another release, name it with " + argument("historyId") + " or "
                    + argument("revision") + ".");
        }
        return sync
                ? List.of("It goes back to " + release + ", deployed at " + Json.text(release.entry(), "/deployedAt")
                        + ".")
                : List.of();
    }

    private static Optional<HistoryEntry> restoredRelease(JsonNode live) {
        return RollbackRecord.on(live).flatMap(record -> record.restoredRelease(live));
    }

    private HistoryEntry choose(SelectedApplication target) {
        List<HistoryEntry> history = HistoryEntry.history(target.live());
        String commit = revision;
        Optional<HistoryEntry> chosen = historyId != null
                ? HistoryEntry.numbered(historyId, target.live())
                : commit != null
                        ? history.stream()
                                .filter(release -> release.names(commit))
                                .findFirst()
                        : restoredRelease(target.live()).or(() -> HistoryEntry.previous(target.live()));
        String wanted =
                historyId != null ? "entry " + historyId : commit != null ? "release of " + commit : "earlier release";
        return chosen.orElseThrow(() -> target.refusal(
                "has no " + wanted + " in its history.",
                history.stream().map(release -> "It has " + release).toList(),
                "To deploy any other revision, write it into the spec, with an apply that sets " + argument("revision")
                        + "."));
    }

    private static JsonNode view(JsonNode application) {
        return Json.object().set("spec", SpecNormalizer.ofApplication(application.path("spec")));
    }

    private static void write(SelectedApplication target, HistoryEntry release, JsonNode restored) {
        ArgoCdClient client = target.client();
        GuardedWrite.apply(new ApplicationStore(target.id(), client), client, fresh -> {
            if (view(fresh).equals(view(restored))) {
                return Optional.empty();
            }
            if (!view(fresh).equals(view(target.live()))
                    || Metadata.terminating(fresh)
                    || !fresh.at("/metadata/uid").equals(target.live().at("/metadata/uid"))) {
                throw target.refusal(
                        "was changed by someone else after the plan was made.",
                        List.of(),
                        "This run did not write it. Plan again.");
            }
            return Optional.of(release.replacing(
                    fresh, HistoryEntry.intendedRevisions(fresh), ApplicationFinder.secretPaths(fresh)));
        });
    }
}
