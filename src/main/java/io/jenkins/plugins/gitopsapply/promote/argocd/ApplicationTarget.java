package io.jenkins.plugins.gitopsapply.promote.argocd;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Hydration;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.PromoteOptions;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An Application, as it was when the plan was made. */
record ApplicationTarget(
        JsonNode live, SourceFiles files, ServerInfo server, ArgoCdClient client, EarlierImages earlierImages)
        implements PromotionTarget {
    ApplicationTarget(JsonNode live, SourceFiles files, ServerInfo server, ArgoCdClient client) {
        this(live, files, server, client, EarlierImages.NONE);
    }

    /** The sources that people commit to. A hydrator's other source is made from its dry one. */
    static List<JsonNode> readSources(JsonNode application) {
        return Hydration.isUsedBy(application)
                ? List.of(application.at("/spec/sourceHydrator/drySource"))
                : List.copyOf(ApplicationState.writtenSources(application.path("spec")));
    }

    ApplicationId id() {
        return ApplicationFinder.id(live, server);
    }

    @Override
    public Subject subject() {
        return id().subject();
    }

    @Override
    public Optional<GitSource> source() {
        return Optional.of(gitSource());
    }

    GitSource gitSource() {
        try {
            JsonNode source = files.editedSource().orElseThrow();
            return new GitSource(Json.text(source, "/repoURL"), Json.text(source, "/targetRevision"), "targetRevision");
        } catch (Failure e) {
            throw Failure.invalid(
                            subject() + ": " + e.explanation().cause(),
                            e.explanation().remedy())
                    .causedBy(e);
        }
    }

    @Override
    public Optional<String> page() {
        return Optional.of(id().page(server.pages()));
    }

    @Override
    public PromotionTarget forChartVersion() {
        if (readSources(live).stream().noneMatch(source -> source.has("chart"))) {
            return this;
        }
        return ParentObject.of(live, ArgoCdCrds.APPLICATION, server, client)
                .filter(parent -> !parent.isSet() && parent.object().isObject())
                .<PromotionTarget>map(parent -> new DeclaredChild(
                        this,
                        new ApplicationTarget(
                                parent.object(),
                                SourceFiles.ofApplication(parent.object(), null).declaring(live),
                                server,
                                client)))
                .orElse(this);
    }

    @Override
    public PromotionTarget withEarlierImages() {
        var state = new ApplicationState(live);
        // Argo CD has no resources to list for an application that it has not been able to compare.
        if (client.core() || !state.errors().isEmpty() || state.revisions().isEmpty()) {
            return this;
        }
        return new ApplicationTarget(
                live,
                files,
                server,
                client,
                client.context().retry().call(() -> ApplicationImages.earlier(id(), state, client)));
    }

    @Override
    public boolean isSyncedByHand() {
        return !new ApplicationState(live).automated();
    }

    @Override
    public ReleasedImages releasedImages() {
        var listed = new ApplicationState(live);
        ApplicationState state = listed.current() ? listed : ApplicationRefresh.upToDateWithRetries(id(), client);
        if (!state.synced()
                || !state.health().equals("Healthy")
                || state.operation().busy()) {
            throw new Failure(
                    argument("from") + " names " + subject() + ", which is "
                            + (state.operation().busy() ? "being synced" : state.sync() + " and " + state.health())
                            + ".",
                    "Nothing was pushed. Only what is Synced and Healthy is promoted. See "
                            + id().page(server.pages()));
        }
        if (state.failedInPostSync()) {
            throw new Failure(
                    argument("from") + " names " + subject() + ", whose last sync failed in a PostSync hook.",
                    state.operation().failures(),
                    "Nothing was pushed. Fix that and sync it again. See " + id().page(server.pages()));
        }
        return new ReleasedImages(ApplicationImages.running(id(), state, client), List.of());
    }

    @Override
    public TargetPlan plan(String head, boolean edited, PromoteOptions options, Problems problems) {
        PlannedDeploy deploy = planDeploy(head, edited, options, problems);
        return new TargetPlan(
                deploy.change(),
                change -> Optional.of(
                        waitFor(change, deploy.sync(), options.syncPrune(), Soak.of(options.healthyFor()))));
    }

    PlannedDeploy planDeploy(String head, boolean edited, PromoteOptions options, Problems problems) {
        Change change =
                Change.of(subject(), Change.Action.NONE, Comparison.SAME).withUrl(id().page(server.pages()));
        if (!options.waits()) {
            return new PlannedDeploy(
                    isSyncedByHand()
                            ? change.withNotes(
                                    List.of(
                                            "It has no automated sync, and this run does not wait, so the commit is not deployed."))
                            : change,
                    null);
        }
        if (live.at("/spec/sourceHydrator/hydrateTo").isObject()) {
            problems.add(subject()
                    + " is hydrated to a branch that someone must merge, so its deploy cannot be followed. Turn "
                    + argument("wait") + " off.");
        }
        var listed = new ApplicationState(live);
        if (edited && !isSyncedByHand()) {
            Change sync =
                    change.withAction(Change.Action.SYNC).withNotes(List.of("Its automated sync deploys the commit."));
            return new PlannedDeploy(checked(sync, options, problems), null);
        }
        boolean fresh = !head.isEmpty()
                && listed.current()
                && waitSource().revisionIn(listed).equals(head);
        ApplicationState state = fresh ? listed : ApplicationRefresh.upToDateWithRetries(id(), client);
        boolean syncs = edited || !state.synced() || state.needsManualSync();
        BuildIdentity approved = client.context().options().expectPlan() == null ? null : options.build();
        PlannedSync planned =
                edited ? null : new PlannedSync(head, syncs, HistoryMark.of(live, false), files.identity(), approved);
        if (!syncs) {
            return new PlannedDeploy(change, planned);
        }
        Change sync = change.withAction(Change.Action.SYNC);
        Change shown = isSyncedByHand() && !state.synced() ? withUnsynced(sync, state, options) : sync;
        return new PlannedDeploy(checked(shown, options, problems), planned);
    }

    /** The fields are for the digest. */
    private Change withUnsynced(Change sync, ApplicationState state, PromoteOptions options) {
        if (client.core() || !state.errors().isEmpty()) {
            return sync.withField(new FieldChange("/unsynced", NullNode.getInstance(), Json.tree(state.revisions())))
                    .withNotes(List.of("It is " + state.sync()
                            + ", and this sync also deploys whatever else differs, which cannot be listed."));
        }
        List<Change> resources =
                Preview.ofLastComparison(id(), state.application(), options.syncPrune(), server, client);
        Change listed = sync.withPreview(resources)
                .withNotes(List.of("It has changes that nobody has synced yet. This sync deploys them too:"));
        for (Change resource : resources) {
            listed = listed.withField(new FieldChange(
                    Json.pointer("/unsynced", resource.subject().toString()),
                    NullNode.getInstance(),
                    Json.tree(Digest.fingerprint(Json.tree(resource.fields())))));
        }
        return listed;
    }

    /** Nothing is pushed that could not be deployed. A window may be over, and another credential in use, after a plan,
     * and a window may be over by the time that a pull request is merged. */
    private Change checked(Change sync, PromoteOptions options, Problems problems) {
        List<String> blocking = SyncWindows.of(id(), live, client).blocking(isSyncedByHand());
        if (client.context().options().action().writes()) {
            String object = id().project() + "/" + subject().qualifiedName();
            if (!blocking.isEmpty() && options.pullRequest() == null) {
                problems.add(subject() + " " + SyncWindows.BLOCKED + ". " + String.join(" ", blocking) + " "
                        + SyncWindows.REMEDY);
            } else if (isSyncedByHand() && !client.may("sync", "applications", object)) {
                problems.add(subject() + " has no automated sync, and \"" + server.user()
                        + "\" may not sync it. Grant the permission \"applications, sync, " + object + "\".");
            }
        }
        return sync.withNotes(blocking);
    }

    private FollowedSource waitSource() {
        return new FollowedSource(gitSource().url(), gitSource().revision());
    }

    PromotionWait waitFor(PromotedChange change, @Nullable PlannedSync sync, boolean prune, Soak soak) {
        HistoryMark mark = HistoryMark.of(live, sync != null && !sync.shown());
        return ApplicationWait.start(
                id(),
                id().page(server.pages()),
                waitSource(),
                change,
                prune,
                false,
                sync,
                earlierImages.pinned(),
                mark,
                soak);
    }

    /** @param sync null where a commit will be made */
    record PlannedDeploy(Change change, @Nullable PlannedSync sync) {}
}
