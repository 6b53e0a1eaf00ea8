package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.Components;
import io.jenkins.plugins.gitopsapply.flux.render.FluxVersion;
import io.jenkins.plugins.gitopsapply.flux.render.Release;
import io.jenkins.plugins.gitopsapply.git.Remote;
import io.jenkins.plugins.gitopsapply.net.Task;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Redaction;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans a bootstrap: the first one, a repeat, a repair or an upgrade. */
record Install(FluxBootstrap request, LiveCluster live, Context context) {
    Proposal propose() {
        try (var rendering =
                new Task<>(context.deadline(), "Flux's manifests were still being rendered", this::render)) {
            live.greet();
            return propose(rendering);
        }
    }

    private Rendered render() {
        Release release = request.release().load(request.installation(), context);
        return new Rendered(release.version(), Components.render(release, request.installation()));
    }

    private Proposal propose(Task<Rendered> rendering) {
        String namespace = request.installation().namespace();
        String sync = request.sync()
                .render(
                        namespace,
                        request.pull().address(request.remote()),
                        request.commits().branch(),
                        request.pull().gitHubApp() != null);

        var secrets = new ClusterSecrets(request, live);
        Remote remote = secrets.pinned(request.remote());
        var publication = new Publication(
                remote,
                request.commits(),
                branch -> new GitFiles(branch, request.sync().folder(namespace))
                        .install(
                                rendering.result().components(),
                                sync,
                                request.sync().kustomization()),
                context);
        Rendered release = rendering.result();
        List<ObjectNode> objects = publication.files().build(context.log()::warn);
        ObjectNode source = root(objects, "GitRepository");

        var guards = new Guards(request.choices().adopt());
        guards.requireSameOrigin(
                Guards.Origin.live(live, namespace), Guards.Origin.of(source, root(objects, "Kustomization")));
        JsonNode liveNamespace = live.get(Kinds.NAMESPACES, namespace);
        guards.requireStaying(new Subject("Namespace", namespace, null), liveNamespace);
        if (request.release().version() == null) {
            guards.requireNoDowngrade(liveNamespace, release.version());
        }
        Step git = publication.step(
                Step.Stage.PUSH,
                "Set up Flux " + release.version() + " in ./" + request.sync().path());
        Step cluster = Step.all(List.of(
                new Drift(live, guards, objects, release.components() + sync).plan(), secrets.plan(remote, guards)));

        Step all = publication.forReview() ? git : Step.all(List.of(git, cluster));
        return new Proposal(
                Plan.of(request.target(live), goal(objects), all.changes()),
                guards.refusal(),
                all.writes(),
                () -> publication.forReview()
                        ? Optional.empty()
                        : reconcile(remote, objects, follows(source) ? publication.revision() : null));
    }

    private ObjectNode root(List<ObjectNode> objects, String kind) {
        String namespace = request.installation().namespace();
        var subject = new Subject(kind, namespace, namespace);
        return objects.stream()
                .filter(object ->
                        Kinds.subject(Json.text(object, "/kind"), object).equals(subject))
                .findFirst()
                .orElseThrow(() ->
                        new Failure("The kustomization removes or renames " + subject + ".", "Leave that object in."));
    }

    private static List<String> goal(List<ObjectNode> objects) {
        return objects.stream()
                .map(object -> Redaction.fingerprint(object, Set.of()))
                .toList();
    }

    /** A patch may point Flux at a tag, a version range or a mirror, and then it will not report our commit. */
    private boolean follows(JsonNode source) {
        return source.at("/spec/ref")
                        .equals(Json.object().put("branch", request.commits().branch()))
                && Guards.Origin.sameRepository(
                        Json.text(source, "/spec/url"),
                        request.pull().address(request.remote()).toString());
    }

    private Optional<JsonNode> reconcile(Remote remote, List<ObjectNode> objects, @Nullable String revision) {
        String namespace = request.installation().namespace();
        List<Subject> controllers = objects.stream()
                .filter(object -> Json.text(object, "/kind").equals(Kinds.DEPLOYMENT))
                .map(object -> Kinds.subject(Kinds.DEPLOYMENT, object))
                .toList();
        var awaited = new Reconciliation.Awaited(
                namespace,
                Reconciliation.request(live, namespace),
                request.commits().branch(),
                revision,
                remote.trust().knownHosts(),
                controllers,
                Map.of());
        return request.choices().waits() ? Optional.of(Json.tree(awaited)) : Optional.empty();
    }

    private record Rendered(FluxVersion version, String components) {}
}
