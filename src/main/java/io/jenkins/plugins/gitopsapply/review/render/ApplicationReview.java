package io.jenkins.plugins.gitopsapply.review.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.argocd.preview.CopyRenderer;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Renders one Application before and after a request. */
final class ApplicationReview {
    private final ReviewContext review;
    private final ComparedCommits commits;
    private final JsonNode live;
    private final Finding finding;

    ApplicationReview(Finding finding, ReviewContext review) {
        this.review = review;
        this.commits = review.commits();
        this.live = finding.live();
        this.finding = finding;
    }

    /** @param declared what its parent would do to it */
    void run(Optional<ChildChange> declared) {
        // A chart may put a secret value anywhere, so these are masked under any name.
        Stream.concat(Stream.of(live), declared.stream().flatMap(change -> Stream.of(change.before(), change.after())))
                .forEach(application -> Redaction.of(application.path("spec"), review.secrets(), Set.of()));
        ApplicationFinder.learnSecrets(live, live, review.secrets());
        if (declared.filter(change -> change.action() == Change.Action.DELETE).isPresent()) {
            delete();
            return;
        }
        if (live.path("spec").has("sourceHydrator")
                && ServerInfo.isBefore(review.server().version(), 3, 4)) {
            finding.notEvaluated("rendering the dry source of a source hydrator needs Argo CD 3.4 or later.");
        } else if (declared.isEmpty()) {
            compareFiles();
        } else if (declared.get().after().isMissingNode()) {
            finding.notEvaluated("its new spec is not known.");
            compareWithPresentSpec();
        } else {
            compareSpecs(
                    declared.get().before().isObject() ? declared.get().before() : live,
                    declared.get().after());
        }
        remarkOnSync();
    }

    private void compareFiles() {
        boolean behind = review.touched().isBehindFor(live);
        if (!review.touched().includesAtHead(live)) {
            notEvaluatedUntilUpdated();
            return;
        }
        Render before = render(commits.pinned(live, commits.before()), false);
        Render after = render(commits.pinned(live, commits.after()), false);
        if (behind && before.failed() && after.failed()) {
            notEvaluatedUntilUpdated();
            return;
        }
        compare(live, before, live, after);
        if (behind && finding.effect() != Finding.Effect.UNCHANGED) {
            finding.remark("Newer commits of %s may change it too. They are not part of this diff.", commits.branch());
        }
    }

    private void notEvaluatedUntilUpdated() {
        finding.notEvaluated(
                "newer commits of %s change its files too. Update the pull request's branch to see the result.",
                commits.branch());
    }

    private void compareSpecs(JsonNode old, JsonNode wanted) {
        if (live.isObject() && inputs(old, true).equals(inputs(wanted, true))) {
            if (review.touched().includes(live)) {
                compareFiles();
            }
        } else if (live.isObject()
                && inputs(old, false).equals(inputs(wanted, false))
                && ComparedCommits.sources(live).size()
                        == ComparedCommits.sources(wanted).size()) {
            compare(
                    old,
                    render(commits.pinned(old, commits.before()), false),
                    wanted,
                    render(commits.pinned(wanted, commits.after()), false));
        } else if (review.copies().isPresent() && !wanted.path("spec").has("sourceHydrator")) {
            compareWithCopy(review.copies().get(), wanted);
        } else {
            finding.notEvaluated(
                    (live.isObject() ? "Argo CD renders a changed spec" : "Argo CD renders a new application")
                            + (wanted.path("spec").has("sourceHydrator")
                                    ? " only once it is saved."
                                    : " only as a temporary copy, which needs " + argument("previewByCopy") + "."));
            compareWithPresentSpec();
        }
    }

    /** All of an Application that its manifests depend on. */
    private static List<JsonNode> inputs(JsonNode application, boolean withRevisions) {
        List<JsonNode> sources = ComparedCommits.sources(application).stream()
                .<JsonNode>map(SpecNormalizer::withoutZeros)
                .toList();
        return List.of(
                Json.tree(withRevisions ? sources : ApplicationState.withoutRevisions(sources)),
                SpecNormalizer.withoutZeros(application.at("/spec/destination")));
    }

    /** The present spec may not fit the new files, as when a folder moves, so a failure says nothing. */
    private void compareWithPresentSpec() {
        if (live.isObject() && review.touched().includesAtHead(live)) {
            Render after = render(commits.pinned(live, commits.after()), false);
            if (!after.failed()) {
                finding.remark("The diff is that of the changed files, with the present spec.");
                compare(live, render(commits.pinned(live, commits.before()), false), live, after);
            }
        }
    }

    private void compareWithCopy(CopyRenderer copies, JsonNode wanted) {
        Subject subject = finding.subject();
        var id = new ApplicationId(
                subject,
                requireNonNullElse(subject.namespace(), review.server().namespace()),
                wanted.at("/spec/project").asText("default"));
        Render after;
        try {
            after = new Render(
                    copies.manifests(id, commits.pinned(wanted, commits.after()).path("spec")), "");
        } catch (Deadline.TimedOut | Deadline.Aborted e) {
            throw e;
        } catch (ApiError e) {
            // Its project or its cluster may come with the same request.
            finding.notEvaluated("Argo CD refused the temporary copy: %s", e.serverMessage());
            compareWithPresentSpec();
            return;
        } catch (Failure e) {
            after = new Render(List.of(), e.explanation().cause());
        }
        compare(
                live,
                live.isObject() ? render(commits.pinned(live, commits.before()), false) : new Render(List.of(), ""),
                wanted,
                after);
    }

    private void delete() {
        if (!CascadeEffects.hasFinalizer(live)) {
            finding.remark(
                    live.isObject()
                            ? "Its resources stay in the cluster, since it has no finalizer."
                            : "It does not exist in Argo CD, or is hidden from this account.");
            return;
        }
        finding.remark("Its resources are deleted with it.");
        Render before = render(commits.pinned(live, commits.before()), false);
        if (before.failed()) {
            finding.notEvaluated("its resources cannot be listed: %s", before.error());
        }
        show(new ManifestDiff(before.manifests(), List.of(), namespace(live), review.ignored()), live);
    }

    private void compare(JsonNode old, Render before, JsonNode wanted, Render after) {
        if (after.failed()) {
            finding.fail(after.error());
            if (before.failed()) {
                finding.remark("It does not render without this pull request either.");
            }
            return;
        }
        if (before.failed()) {
            finding.remark("It does not render without this pull request, so all of its resources show as added.");
        }
        var diff = new ManifestDiff(
                before.manifests(), after.manifests(), namespace(live.isObject() ? live : wanted), review.ignored());
        if (diff.mayHaveRandomValues()) {
            discountRandom(diff, old, before, wanted, after);
        }
        show(diff, wanted);
    }

    /**
     * A render that skips Argo CD's cache also replaces what is cached, and auto-sync would then deploy the new random
     * values. So a commit is rendered again under its id in capitals, which Git takes and the cache keeps apart. Without
     * a commit to name, only the new side is rendered again, since nothing deploys that yet.
     */
    private void discountRandom(ManifestDiff diff, JsonNode old, Render before, JsonNode wanted, Render after) {
        boolean sameSources = inputs(old, false).equals(inputs(wanted, false));
        diff.discountRandom(
                renderAgain(old, commits.before(), before),
                () -> !sameSources
                        ? Optional.empty()
                        : commits.isReadBy(old) || commits.isReadBy(wanted)
                                ? renderAgain(wanted, commits.after(), after)
                                : Optional.of(render(wanted, true).manifestsOr(after)));
    }

    private Optional<List<JsonNode>> renderAgain(JsonNode application, String commit, Render first) {
        return commits.isReadBy(application)
                ? Optional.of(render(commits.pinned(application, commit.toUpperCase(Locale.ROOT)), false)
                        .manifestsOr(first))
                : Optional.empty();
    }

    private static String namespace(JsonNode application) {
        return Json.text(application, "/spec/destination/namespace");
    }

    private void show(ManifestDiff diff, JsonNode application) {
        diff.addTo(finding, review.secrets());
        boolean here = Json.text(application, "/spec/destination/server").equals(ServerInfo.IN_CLUSTER)
                || Json.text(application, "/spec/destination/name").equals("in-cluster");
        diff.changed().stream()
                .filter(resource -> resource.id().group().equals(ParentObject.GROUP)
                        && Set.of(ArgoCdCrds.APPLICATION, ArgoCdCrds.APPLICATION_SET)
                                .contains(resource.id().kind()))
                .map(resource -> review.childChange(finding.subject(), diff, resource))
                // In another cluster, it is the child of another Argo CD.
                .filter(child -> here
                        || ParentObject.tracking(review.find(child.subject()), review.server())
                                .anyMatch(finding.subject().qualifiedName()::equals))
                .forEach(finding::add);
    }

    private void remarkOnSync() {
        var state = new ApplicationState(live);
        if (!state.prunesAutomatically()
                && finding.resources().stream().anyMatch(resource -> resource.action() == Change.Action.DELETE)) {
            finding.remark("Only a sync with pruning deletes resources.");
        }
        List<String> drifted = state.resources()
                .filter(resource -> Json.text(resource, "/status").equals("OutOfSync"))
                .map(ApplicationState::name)
                .toList();
        if (!drifted.isEmpty() && finding.effect() != Finding.Effect.UNCHANGED) {
            finding.remark("Already OutOfSync without this pull request, and not part of the diff: %s.", drifted);
        }
    }

    /** The live application's manifests, with the revisions that this one has. */
    private Render render(JsonNode application, boolean anew) {
        List<ObjectNode> sources = ComparedCommits.sources(application);
        var revisions = new TreeMap<Integer, String>();
        IntStream.range(0, sources.size()).forEach(i -> revisions.put(i, Json.text(sources.get(i), "/targetRevision")));
        try {
            return new Render(
                    RenderedManifests.at(
                                    ApplicationFinder.id(live, review.server()), live, revisions, anew, review.client())
                            .all(),
                    "");
        } catch (ApiError e) {
            if (e.unauthenticated()) {
                throw e;
            }
            return new Render(List.of(), e.serverMessage());
        }
    }

    /** @param error Argo CD's message; empty if it has rendered */
    private record Render(List<JsonNode> manifests, String error) {
        boolean failed() {
            return !error.isEmpty();
        }

        List<JsonNode> manifestsOr(Render other) {
            return failed() ? other.manifests : manifests;
        }
    }
}
