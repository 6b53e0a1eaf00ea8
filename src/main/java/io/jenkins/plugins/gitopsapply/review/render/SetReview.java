package io.jenkins.plugins.gitopsapply.review.render;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the children that one ApplicationSet would add, change or delete. */
final class SetReview {
    /** Others call an address that the set names, with a secret that it names, so a request must not choose them. */
    private static final Set<String> HARMLESS_GENERATORS =
            Set.of("list", "git", "clusters", "matrix", "merge", "selector");

    private final ReviewContext review;
    private final ComparedCommits commits;
    private final Finding finding;
    private final JsonNode live;

    SetReview(Finding finding, ReviewContext review) {
        this.review = review;
        this.commits = review.commits();
        this.finding = finding;
        this.live = finding.live();
    }

    /** Whether a Git generator of the set finds anything else at the head. */
    static boolean isTouched(JsonNode set, ComparedCommits commits) {
        return set.at("/spec/generators").findValue("git") != null
                && !new GeneratorParameters(commits, commits.mergeBase())
                        .ofSet(set)
                        .equals(new GeneratorParameters(commits, commits.head()).ofSet(set));
    }

    /** @param declared what its parent would do to it */
    void run(Optional<ChildChange> declared) {
        JsonNode old =
                declared.map(ChildChange::before).filter(JsonNode::isObject).orElse(live);
        JsonNode wanted = declared.map(ChildChange::after).orElse(live);
        if (wanted.isMissingNode()) {
            delete();
            return;
        }
        var policy = new ApplicationSetState(wanted);
        List<ChildChange> changes = generated(old, wanted)
                .orElseGet(() -> new ChildrenByPath(finding, liveChildren(), commits).find(old, wanted));
        Map<Boolean, List<ChildChange>> allowed = changes.stream()
                .collect(Collectors.partitioningBy(child -> child.action() == Change.Action.CREATE
                        || (child.action() == Change.Action.DELETE ? policy.mayDelete() : policy.mayUpdate())));
        allowed.getOrDefault(true, List.of()).forEach(finding::add);
        List<ChildChange> kept = allowed.getOrDefault(false, List.of());
        if (!kept.isEmpty()) {
            finding.remark(
                    "Its syncPolicy keeps %s as before.",
                    kept.stream().map(child -> child.subject().name()).toList());
        }
    }

    private void delete() {
        if (live.isMissingNode()) {
            finding.notEvaluated("it does not exist in Argo CD, or is hidden from this account.");
        } else if (CascadeEffects.keepsChildren(live)) {
            finding.remark("Its applications stay.");
        } else {
            liveChildren()
                    .keySet()
                    .forEach(child -> finding.add(ChildChange.named(child, finding.subject(), Change.Action.DELETE)));
        }
    }

    private Map<Subject, JsonNode> liveChildren() {
        return review.live().entrySet().stream()
                .filter(each -> live.isObject() && new ApplicationSetState(live).owns(each.getValue()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Empty where Argo CD cannot be asked. */
    private Optional<List<ChildChange>> generated(JsonNode old, JsonNode wanted) {
        if (Stream.of(old, wanted)
                .anyMatch(set -> new ApplicationSetState(set).hasTemplatedProject()
                        || !mayBeRun(set, live)
                        // A templated URL or revision is not pinned, so Argo CD would read the base branch both times.
                        || isTouched(pinned(set, commits.after()), commits))) {
            return Optional.empty();
        }
        List<JsonNode> before;
        try {
            before = old.isObject() ? generate(old, commits.before()) : List.of();
        } catch (ApiError e) {
            return Optional.empty();
        }
        try {
            var diff = new ManifestDiff(before, generate(wanted, commits.after()), namespace(), review.ignored());
            diff.addTo(finding, review.secrets());
            return Optional.of(diff.changed().stream()
                    .map(resource -> review.childChange(finding.subject(), diff, resource))
                    .toList());
        } catch (ApiError e) {
            // Another project may come with the same request.
            if (!e.denied() && old.at("/spec/template/spec/project").equals(wanted.at("/spec/template/spec/project"))) {
                finding.fail(e.serverMessage().replaceFirst(" time=\".*", ""));
            }
            return Optional.empty();
        }
    }

    /** Those inside a matrix or a merge too. Argo CD reads a key in any letter case. */
    static Stream<JsonNode> generators(JsonNode node) {
        return Stream.concat(
                node.properties().stream()
                        .filter(field -> field.getKey().equalsIgnoreCase("generators"))
                        .flatMap(field -> Json.items(field.getValue())),
                Json.items(node).flatMap(SetReview::generators));
    }

    /** Any other generator is run only as it is live, together with all that can give it parameters. */
    static boolean mayBeRun(JsonNode set, JsonNode live) {
        Function<JsonNode, List<JsonNode>> all = each -> generators(each.path("spec"))
                .<JsonNode>map(SpecNormalizer::withoutZeros)
                .toList();
        return generators(set.path("spec")).allMatch(generator -> HARMLESS_GENERATORS.containsAll(Json.keys(generator)))
                || all.apply(set).equals(all.apply(live));
    }

    private String namespace() {
        return requireNonNullElse(finding.subject().namespace(), review.server().namespace());
    }

    /** A copy whose Git generators read this commit where they name the base branch. */
    private JsonNode pinned(JsonNode set, String commit) {
        ObjectNode pinned = Json.object().set("spec", set.path("spec").deepCopy());
        pinned.putObject("metadata").put("name", finding.subject().name()).put("namespace", namespace());
        for (JsonNode git : pinned.at("/spec/generators").findValues("git")) {
            if (git instanceof ObjectNode generator
                    && commits.isBase(Json.text(git, "/repoURL"), Json.text(git, "/revision"))) {
                generator.put("revision", commit);
            }
        }
        return pinned;
    }

    /** It writes nothing, but Argo CD asks for the permission to create the set. */
    private List<JsonNode> generate(JsonNode set, String commit) {
        ObjectNode request = Json.object().set("applicationSet", pinned(set, commit));
        JsonNode answer = review.client()
                .context()
                .retry()
                .call(() -> review.client()
                        .send(
                                "generate the applications of " + finding.subject(),
                                "POST",
                                ApiRoute.to("applicationsets", "generate"),
                                request));
        List<ObjectNode> applications = Json.objects(answer.path("applications"));
        applications.forEach(application -> application
                .put("apiVersion", ParentObject.GROUP + "/v1alpha1")
                .put("kind", ArgoCdCrds.APPLICATION)
                .withObjectProperty("metadata")
                .remove("namespace"));
        return List.copyOf(applications);
    }
}
