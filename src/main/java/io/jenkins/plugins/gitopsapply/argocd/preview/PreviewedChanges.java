package io.jenkins.plugins.gitopsapply.argocd.preview;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.PreviewedContents;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The changes of a run's Applications with their previews, and what an approved digest can cover of those previews. Argo CD
 * cannot name the commit of a new targetRevision without a write, so the digest covers what the preview saw of it.
 *
 * @param changes one for each preview, in order
 * @param commits of the applications that were bound through a temporary copy
 * @param manifests of those that were bound by rendering them
 */
@Restricted(NoExternalUse.class)
public record PreviewedChanges(
        List<Change> changes, Map<Subject, List<String>> commits, Map<Subject, DeployWait.Approved> manifests) {

    private static final Pattern CHART_VERSION = Pattern.compile("v?\\d+\\.\\d+\\.\\d+([-+]\\S+)?");

    /**
     * An apply makes whatever preview its approved digest was made with, whether or not it is asked for one.
     *
     * @param deployed whether this run syncs an application; one with auto-sync is deployed regardless
     */
    public static PreviewedChanges of(List<Preview> previews, Mode mode, boolean deployed, ArgoCdClient client) {
        PreviewedContents.Kind kind = binding(mode, client.context().options());
        boolean byCopy = mode == Mode.BY_COPY || kind == PreviewedContents.Kind.COMMITS;
        List<Preview> open = previews.stream()
                .filter(preview -> deploysUnknownCommit(preview, deployed))
                .toList();

        // Rendered on both sides of the preview, to be sure of what that showed, and that the source renders alike each
        // time.
        List<Preview> renderable = open.stream()
                .filter(preview -> kind == PreviewedContents.Kind.MANIFESTS
                        && preview.moved().size() == 1)
                .toList();
        Map<Subject, DeployWait.Approved> manifests = render(renderable, client);
        List<Preview.Shown> shown = mode != Mode.NONE || byCopy
                ? Preview.of(previews, byCopy, client)
                : previews.stream()
                        .map(preview -> new Preview.Shown(preview.change(), List.of()))
                        .toList();
        manifests.entrySet().retainAll(render(renderable, client).entrySet());

        Set<Subject> unknown =
                open.stream().map(preview -> preview.id().subject()).collect(Collectors.toSet());
        Map<Subject, List<String>> commits = shown.stream()
                .filter(each -> kind == PreviewedContents.Kind.COMMITS
                        && !each.commits().isEmpty()
                        && unknown.contains(each.change().subject()))
                .collect(Collectors.toMap(each -> each.change().subject(), Preview.Shown::commits));
        var bound = new PreviewedChanges(List.of(), commits, manifests);
        boolean approvable = !client.context().options().action().writes()
                || client.context().options().expectPlan() != null;
        return new PreviewedChanges(
                shown.stream()
                        .map(Preview.Shown::change)
                        .map(change -> approvable && unknown.contains(change.subject())
                                ? change.withNotes(List.of(bound.note(change.subject())))
                                : change)
                        .toList(),
                commits,
                manifests);
    }

    private static PreviewedContents.Kind binding(Mode mode, RunOptions options) {
        String approved = options.expectPlan();
        if (approved != null) {
            return PreviewedContents.kindOf(approved);
        }
        return options.action().writes() || mode == Mode.NONE
                ? PreviewedContents.Kind.NONE
                : mode == Mode.BY_COPY ? PreviewedContents.Kind.COMMITS : PreviewedContents.Kind.MANIFESTS;
    }

    private static boolean deploysUnknownCommit(Preview preview, boolean synced) {
        Change change = preview.change();
        if (change.action() == Change.Action.NONE) {
            return false;
        }
        if (PredictedSync.sameReferences(preview.live(), preview.spec())) {
            return synced && change.revision() == null;
        }
        return (synced || new ApplicationState(Json.object().set("spec", preview.spec())).automated())
                && !ApplicationState.sources(preview.spec()).stream().allMatch(PreviewedChanges::isFixed);
    }

    private static boolean isFixed(JsonNode source) {
        String revision = Json.text(source, "/targetRevision");
        return Revisions.isCommit(revision)
                || (source.has("chart") && CHART_VERSION.matcher(revision).matches());
    }

    private static Map<Subject, DeployWait.Approved> render(List<Preview> previews, ArgoCdClient client) {
        var rendered = new ConcurrentHashMap<Subject, DeployWait.Approved>();
        Parallel.forEach(previews, preview -> {
            int position = preview.moved().get(0);
            String revision = preview.targetRevision(position);
            try {
                String fingerprint = RenderedManifests.at(preview.liveId(), preview.live(), position, revision, client)
                        .fingerprint(preview.live(), preview.secretPaths());
                rendered.put(preview.id().subject(), new DeployWait.Approved(position, revision, fingerprint));
            } catch (ApiError e) {
                // The preview tells why it cannot be rendered.
            }
        });
        return rendered;
    }

    private String note(Subject subject) {
        List<String> known = commits.get(subject);
        if (known != null) {
            return "The digest is valid only for " + Revisions.shortened(known) + ", which was previewed.";
        }
        return manifests.containsKey(subject)
                ? "The digest is valid only while its targetRevision renders what was previewed, except for the values of Secrets."
                : "This plan is not binding on what is deployed: the commit is not known, and may change before the apply. To bind it, make targetRevision a commit, or plan with "
                        + argument("previewByCopy") + ".";
    }

    public PreviewedContents contents() {
        var evidence = new HashMap<Subject, String>();
        commits.forEach((subject, known) -> evidence.put(subject, String.join(",", known)));
        manifests.forEach((subject, approved) -> evidence.put(subject, approved.fingerprint()));
        return new PreviewedContents(
                commits.isEmpty() ? PreviewedContents.Kind.MANIFESTS : PreviewedContents.Kind.COMMITS, evidence);
    }

    /** All of a plan's changes, with these in place of their originals. */
    public List<Change> among(List<Change> all) {
        Map<Subject, Change> previewed = changes.stream().collect(Collectors.toMap(Change::subject, change -> change));
        return all.stream()
                .map(change -> previewed.getOrDefault(change.subject(), change))
                .toList();
    }

    /** The deploy, limited to what was previewed of its application. */
    public DeployWait bind(DeployWait deploy) {
        DeployWait.Approved approved = manifests.get(deploy.subject());
        return approved != null
                ? deploy.of(approved)
                : deploy.of(commits.getOrDefault(deploy.subject(), deploy.revisions()));
    }

    /** The preview that the user asked for. */
    public enum Mode {
        NONE,
        READ_ONLY,
        BY_COPY;

        public static Mode of(DeployOptions deploy) {
            if (deploy.has(DeployOption.PREVIEW_BY_COPY)) {
                return BY_COPY;
            }
            return deploy.has(DeployOption.PREVIEW) ? READ_ONLY : NONE;
        }
    }
}
