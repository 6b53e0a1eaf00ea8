package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncPreflight;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.RollbackToHistory;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Plans what follows the saving of one run's Applications: their syncs, their waits and their previews. */
@Restricted(NoExternalUse.class)
public final class DeployPlanner {
    private final Map<String, JsonNode> declaredProjects = new HashMap<>();
    private final Map<String, List<JsonNode>> windowsOfProjects = new ConcurrentHashMap<>();
    private final Map<Subject, Function<Change, Preview>> previews = new ConcurrentHashMap<>();
    private final Map<Subject, JsonNode> saved = new ConcurrentHashMap<>();
    private final Queue<Function<PreviewedChanges, WaitCondition>> waits = new ConcurrentLinkedQueue<>();

    /** A project's windows count as they will be once this run has saved it. */
    public void declareProject(Document project) {
        declaredProjects.put(project.name(), project.tree());
    }

    /**
     * Adds the sync, where one is wanted and needed, and the wait.
     *
     * @param object the application as it will be saved
     */
    PlannedChange add(DeclaredObject declared, JsonNode live, ObjectNode object, PlannedChange saving) {
        PlanningContext planning = declared.planning();
        ApplyOptions settings = planning.settings();
        ApplicationId id = ApplicationFinder.id(object, planning.server());
        boolean syncs = settings.has(DeployOption.SYNC);
        boolean prune = settings.has(DeployOption.SYNC_PRUNE);
        SyncParameters parameters = settings.deploy().addTo(SyncParameters.PLAIN);
        PredictedSync prediction = prediction(planning, live, object, saving.change());
        boolean sync = syncs && (saving.change().action() != Change.Action.NONE || !prediction.deployed());
        Change change = syncs ? prediction.describe(saving.change(), sync) : saving.change();

        change = change.withNotes(sync ? parameters.methodNotes() : List.of());
        RollbackRecord.on(live).ifPresent(record -> {
            record.warnOfPin(id.subject(), object, planning.context().log());
            if (sync || !PredictedSync.sameManifests(live, object)) {
                record.warnOfReturn(
                        id.subject(),
                        live,
                        object,
                        prediction.revisions(),
                        ApplicationFinder.secretPaths(object),
                        planning.context().log());
            }
        });
        if (syncs || settings.has(DeployOption.WAIT)) {
            var goal = new DeployWait.Goal(
                            SpecFingerprint.of(object, ApplicationFinder.secretPaths(object), settings.ignore()),
                            sync,
                            prune,
                            settings.has(DeployOption.WAIT),
                            planning.strict(),
                            parameters)
                    .using(images(declared));
            change = change.withNotes(preflight(declared, live, object, prediction, goal));
            change = change.withNotes(await(planning, live, object, prediction, goal, change));
        }
        if (change.action() != Change.Action.NONE
                || PreviewedChanges.Mode.of(settings.deploy()) != PreviewedChanges.Mode.NONE) {
            previews.put(
                    id.subject(),
                    decided -> new Preview(
                            decided,
                            id,
                            live,
                            object.path("spec"),
                            prune,
                            SyncOptions.of(object, SyncParameters.PLAIN, planning.server()),
                            ApplicationFinder.secretPaths(object)));
        }
        return new PlannedChange(
                change,
                saving.goal() + (syncs ? " synced, pruning " + prune + parameters.methodDigest() : ""),
                saving.writes());
    }

    /** Argo CD is asked only where the answer matters, since that takes two refreshes. */
    private static PredictedSync prediction(PlanningContext planning, JsonNode live, JsonNode object, Change saving) {
        ApplyOptions settings = planning.settings();
        // A change is synced whatever the commit, which only a plan and its approval need to know beforehand.
        boolean decided = saving.action() != Change.Action.NONE
                && planning.context().options().action().writes()
                && !planning.strict();
        boolean automated = new ApplicationState(live).automated();
        boolean matters = (automated && settings.has(DeployOption.ROLLBACK_ON_FAILURE))
                || (settings.has(DeployOption.SYNC)
                        && (!decided || (automated && PredictedSync.sameManifests(live, object))));
        return matters
                ? PredictedSync.of(ApplicationFinder.id(live, planning.server()), live, object, planning.client())
                : PredictedSync.fromSpec(object);
    }

    /** The image overrides that a merge sets. A whole manifest may list some that this application does not use. */
    private static List<String> images(DeclaredObject declared) {
        PlanningContext planning = declared.planning();
        return ApplicationState.writtenSources(declared.document().tree().path("spec")).stream()
                .filter(source -> planning.merges())
                .flatMap(source -> Json.strings(source.at("/kustomize/images")).stream())
                .filter(image -> planning.context().secrets().mask(image).equals(image))
                .toList();
    }

    private List<String> preflight(
            DeclaredObject declared, JsonNode live, JsonNode object, PredictedSync prediction, DeployWait.Goal goal) {
        PlanningContext planning = declared.planning();
        boolean same = PredictedSync.sameManifests(live, object);
        boolean deploys = new ApplicationState(object).automated()
                ? !same || (goal.sync() && !prediction.deployed())
                : goal.sync();
        if (!deploys) {
            return List.of();
        }
        ApplicationId id = ApplicationFinder.id(object, planning.server());
        return new SyncPreflight(
                        id,
                        live,
                        object,
                        planning.server(),
                        planning.client(),
                        () -> windows(planning, live, object),
                        reason -> planning.problems().add(declared.document(), "/metadata/name", "it " + reason))
                .check(prediction, goal);
    }

    private SyncWindows windows(PlanningContext planning, JsonNode live, JsonNode object) {
        ApplicationId id = ApplicationFinder.id(object, planning.server());
        boolean staysPut = live.isObject()
                && id.equals(ApplicationFinder.id(live, planning.server()))
                && SpecNormalizer.withoutZeros(live.at("/spec/destination"))
                        .equals(SpecNormalizer.withoutZeros(object.at("/spec/destination")));
        if (staysPut && !declaredProjects.containsKey(id.project())) {
            return SyncWindows.of(id, live, planning.client());
        }
        List<JsonNode> defined = windowsOfProjects.computeIfAbsent(
                id.project(),
                project -> SyncWindows.definedFor(
                        project, declaredProjects.getOrDefault(project, MissingNode.getInstance()), planning.client()));
        return SyncWindows.among(defined, id, object, Instant.now());
    }

    /** Adds the wait, if there is anything to wait for, and returns the notes on its rollback. */
    private List<String> await(
            PlanningContext planning,
            JsonNode live,
            JsonNode object,
            PredictedSync prediction,
            DeployWait.Goal goal,
            Change change) {
        if (!goal.sync() && !goal.health() && goal.images().isEmpty()) {
            return List.of();
        }
        ApplicationId id = ApplicationFinder.id(object, planning.server());
        DeployWait deploy = DeployWait.start(
                id,
                id.page(planning.server().pages()),
                goal,
                planning.settings().has(DeployOption.SYNC) ? prediction.revisions() : List.of());
        if (!planning.settings().has(DeployOption.ROLLBACK_ON_FAILURE)) {
            waits.add(previewed -> previewed.bind(asSaved(deploy)));
            return List.of();
        }
        Optional<HistoryEntry> fallback = RollbackToHistory.fallback(
                live, object, prediction.revisions(), goal.spec().secretPaths());
        waits.add(previewed -> RollbackToHistory.onFailureOf(previewed.bind(asSaved(deploy)), fallback));
        boolean autoSyncIsAhead = new ApplicationState(live).automated()
                && fallback.filter(release -> !release.revisions().equals(prediction.revisions()))
                        .isPresent();
        return Stream.concat(
                        SyncPreflight.autoSyncNote(live, planning.context())
                                .filter(note ->
                                        autoSyncIsAhead && !change.notes().contains(note))
                                .stream(),
                        Stream.of(RollbackToHistory.describe(fallback))
                                .filter(note -> autoSyncIsAhead || change.action() != Change.Action.NONE))
                .toList();
    }

    /** A merge that was made again on a newer version has saved another spec than the planned one. */
    void saved(Subject subject, JsonNode application) {
        saved.put(subject, application);
    }

    private DeployWait asSaved(DeployWait deploy) {
        return Optional.ofNullable(saved.get(deploy.subject()))
                .map(deploy::ofSpecIn)
                .orElse(deploy);
    }

    /** Previews those of a plan's changes that deploy an Application. */
    public PreviewedChanges preview(List<Change> changes, PlanningContext planning) {
        PreviewedChanges.Mode mode =
                PreviewedChanges.Mode.of(planning.settings().deploy());
        // A plan that is refused makes no temporary copy.
        boolean useful = planning.problems().isEmpty() || mode == PreviewedChanges.Mode.READ_ONLY;
        List<Preview> wanted = changes.stream()
                .filter(change -> useful)
                .flatMap(change ->
                        Stream.ofNullable(previews.get(change.subject())).map(preview -> preview.apply(change)))
                .toList();
        // The live resources hold the values that the secret variables had last time.
        wanted.forEach(preview -> ApplicationFinder.learnSecrets(
                preview.live(), preview.live(), planning.context().secrets()));
        return PreviewedChanges.of(
                wanted,
                wanted.isEmpty() ? PreviewedChanges.Mode.NONE : mode,
                planning.settings().has(DeployOption.SYNC),
                planning.client());
    }

    public Stream<WaitCondition> waits(PreviewedChanges previewed) {
        return waits.stream().map(condition -> condition.apply(previewed));
    }
}
