package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deploy;
import io.jenkins.plugins.gitopsapply.argocd.sync.GuardedDeploy;
import io.jenkins.plugins.gitopsapply.argocd.sync.Release;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecPrint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncForecast;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOrder;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncPreflight;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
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

/** Plans what follows the saving of one run's Applications: their syncs, their waits and their previews. */
public final class DeployPlanner {
    private final Map<String, JsonNode> declaredProjects = new HashMap<>();
    private final Map<String, List<JsonNode>> windowsOfProjects = new ConcurrentHashMap<>();
    private final Map<Subject, Function<Change, Preview>> previews = new ConcurrentHashMap<>();
    private final Map<Subject, JsonNode> saved = new ConcurrentHashMap<>();
    private final Queue<Function<PreviewedChanges, Watch>> watches = new ConcurrentLinkedQueue<>();

    /** A project's windows count as they will be once this run has saved it. */
    public void declareProject(Document project) {
        declaredProjects.put(project.name(), project.tree());
    }

    /**
     * Adds the sync, where one is wanted and needed, and the wait.
     *
     * @param object the application as it will be saved
     */
    Decision add(Declared declared, JsonNode live, ObjectNode object, Decision saving) {
        Planning planning = declared.planning();
        Settings settings = planning.settings();
        ApplicationId id = Applications.id(object, planning.server());
        boolean syncs = settings.has(Settings.Switch.SYNC);
        boolean prune = settings.has(Settings.Switch.SYNC_PRUNE);
        SyncForecast forecast = forecast(planning, live, object, saving.change());
        boolean sync = syncs && (saving.change().action() != Change.Action.NONE || !forecast.deployed());
        Change change = syncs ? forecast.describe(saving.change(), sync) : saving.change();

        RollbackRecord.on(live).ifPresent(record -> {
            record.warnOfPin(id.subject(), object, planning.context().log());
            if (sync || !SyncForecast.sameManifests(live, object)) {
                record.warnOfReturn(
                        id.subject(),
                        live,
                        object,
                        forecast.revisions(),
                        Applications.secretPaths(object),
                        planning.context().log());
            }
        });
        if (syncs || settings.has(Settings.Switch.WAIT)) {
            var goal = new Deploy.Goal(
                            SpecPrint.of(object, Applications.secretPaths(object), settings.ignore()),
                            sync,
                            prune,
                            settings.has(Settings.Switch.WAIT),
                            planning.strict(),
                            SyncOrder.PLAIN.with(SyncOrder.Trait.TERMINATE, settings.has(Settings.Switch.TERMINATE)))
                    .using(images(declared));
            change = change.withNotes(preflight(declared, live, object, forecast, goal));
            change = change.withNotes(await(planning, live, object, forecast, goal, change));
        }
        if (change.action() != Change.Action.NONE
                || Settings.preview(settings.switches()) != PreviewedChanges.Mode.NONE) {
            previews.put(
                    id.subject(),
                    decided -> new Preview(
                            decided,
                            id,
                            live,
                            object.path("spec"),
                            prune,
                            SyncOptions.of(object, SyncOrder.PLAIN, planning.server()),
                            Applications.secretPaths(object)));
        }
        return new Decision(change, saving.goal() + (syncs ? " synced, pruning " + prune : ""), saving.writes());
    }

    /** Argo CD is asked only where the answer matters, since that takes two refreshes. */
    private static SyncForecast forecast(Planning planning, JsonNode live, JsonNode object, Change saving) {
        Settings settings = planning.settings();
        // A change is synced whatever the commit, which only a plan and its approval need to know beforehand.
        boolean decided = saving.action() != Change.Action.NONE
                && planning.context().options().action().writes()
                && !planning.strict();
        boolean automated = new ApplicationState(live).automated();
        boolean matters = (automated && settings.has(Settings.Switch.ROLLBACK_ON_FAILURE))
                || (settings.has(Settings.Switch.SYNC)
                        && (!decided || (automated && SyncForecast.sameManifests(live, object))));
        return matters
                ? SyncForecast.of(Applications.id(live, planning.server()), live, object, planning.client())
                : SyncForecast.unasked(object);
    }

    /** The image overrides that a merge sets. A whole manifest may well list some that this application has no use for. */
    private static List<String> images(Declared declared) {
        Planning planning = declared.planning();
        return ApplicationState.writtenSources(declared.document().tree().path("spec")).stream()
                .filter(source -> planning.merges())
                .flatMap(source -> Json.strings(source.at("/kustomize/images")).stream())
                .filter(image -> planning.context().secrets().mask(image).equals(image))
                .toList();
    }

    private List<String> preflight(
            Declared declared, JsonNode live, JsonNode object, SyncForecast forecast, Deploy.Goal goal) {
        Planning planning = declared.planning();
        boolean same = SyncForecast.sameManifests(live, object);
        boolean deploys =
                new ApplicationState(object).automated() ? !same || (goal.sync() && !forecast.deployed()) : goal.sync();
        if (!deploys) {
            return List.of();
        }
        ApplicationId id = Applications.id(object, planning.server());
        return new SyncPreflight(
                        id,
                        live,
                        object,
                        planning.server(),
                        planning.client(),
                        () -> windows(planning, live, object),
                        reason -> planning.problems().add(declared.document(), "/metadata/name", "it " + reason))
                .check(forecast, goal);
    }

    private SyncWindows windows(Planning planning, JsonNode live, JsonNode object) {
        ApplicationId id = Applications.id(object, planning.server());
        boolean staysPut = live.isObject()
                && id.equals(Applications.id(live, planning.server()))
                && Meaning.withoutZeros(live.at("/spec/destination"))
                        .equals(Meaning.withoutZeros(object.at("/spec/destination")));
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
            Planning planning, JsonNode live, JsonNode object, SyncForecast forecast, Deploy.Goal goal, Change change) {
        if (!goal.sync() && !goal.health() && goal.images().isEmpty()) {
            return List.of();
        }
        ApplicationId id = Applications.id(object, planning.server());
        Deploy deploy = Deploy.start(
                id,
                id.page(planning.server().pages()),
                goal,
                planning.settings().has(Settings.Switch.SYNC) ? forecast.revisions() : List.of());
        if (!planning.settings().has(Settings.Switch.ROLLBACK_ON_FAILURE)) {
            watches.add(previewed -> previewed.bind(asSaved(deploy)));
            return List.of();
        }
        Optional<Release> fallback = GuardedDeploy.fallback(
                live, object, forecast.revisions(), goal.spec().secretPaths());
        watches.add(previewed -> GuardedDeploy.of(previewed.bind(asSaved(deploy)), fallback));
        boolean autoSyncIsAhead = new ApplicationState(live).automated()
                && fallback.filter(release -> !release.revisions().equals(forecast.revisions()))
                        .isPresent();
        return Stream.concat(
                        SyncPreflight.autoSyncNote(live, planning.context())
                                .filter(note ->
                                        autoSyncIsAhead && !change.notes().contains(note))
                                .stream(),
                        Stream.of(GuardedDeploy.describe(fallback))
                                .filter(note -> autoSyncIsAhead || change.action() != Change.Action.NONE))
                .toList();
    }

    /** A merge that was made again on a newer version has saved another spec than the planned one. */
    void saved(Subject subject, JsonNode application) {
        saved.put(subject, application);
    }

    private Deploy asSaved(Deploy deploy) {
        return Optional.ofNullable(saved.get(deploy.subject()))
                .map(deploy::ofSpecIn)
                .orElse(deploy);
    }

    /** Previews those of a plan's changes that deploy an Application. */
    public PreviewedChanges preview(List<Change> changes, Planning planning) {
        PreviewedChanges.Mode mode = Settings.preview(planning.settings().switches());
        // A plan that is refused makes no temporary copy.
        boolean useful = planning.problems().isEmpty() || mode == PreviewedChanges.Mode.READ_ONLY;
        List<Preview> wanted = changes.stream()
                .filter(change -> useful)
                .flatMap(change ->
                        Stream.ofNullable(previews.get(change.subject())).map(preview -> preview.apply(change)))
                .toList();
        // The live resources hold the values that the secret variables had last time.
        wanted.forEach(preview -> Applications.learnSecrets(
                preview.live(), preview.live(), planning.context().secrets()));
        return PreviewedChanges.of(
                wanted,
                wanted.isEmpty() ? PreviewedChanges.Mode.NONE : mode,
                planning.settings().has(Settings.Switch.SYNC),
                planning.client());
    }

    public Stream<Watch> watches(PreviewedChanges previewed) {
        return watches.stream().map(watch -> watch.apply(previewed));
    }
}
