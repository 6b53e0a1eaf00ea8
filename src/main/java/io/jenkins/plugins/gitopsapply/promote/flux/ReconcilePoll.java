package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One poll of one target of a {@link ReconcileWait}. It goes through the objects in order, and stops at the first that is not done. */
final class ReconcilePoll {
    private final ReconcileWait.PendingObject pending;
    private final FluxObject target;
    private final ReconcileOrder order;
    private final @Nullable String revision;
    private final PolledObjects objects;
    private final ControllerChecks checks;
    private final CommitCheck commits;
    private final Set<String> accepted;

    ReconcilePoll(
            ReconcileWait.PendingObject pending,
            ReconcileOrder order,
            FluxReconcile operation,
            PolledObjects objects,
            SourceHistory history) {
        this.pending = pending;
        this.target = pending.object();
        this.order = order;
        this.revision = operation.options().revision();
        this.objects = objects;
        this.accepted = new TreeSet<>(pending.accepted());
        this.checks = new ControllerChecks(target, revision, objects, this::isAccepted);
        this.commits = new CommitCheck(
                checks,
                order,
                operation.git(),
                history,
                source -> accepted.stream().anyMatch(each -> each.startsWith(source + " ")));
    }

    Polled run() {
        Progress progress = firstObstacle(this::checkActive)
                .or(() -> revision == null ? Optional.empty() : commits.inAnyRepository(revision))
                .or(() -> firstObstacle(this::check))
                .or(this::checkReleases)
                .orElseGet(this::judge);
        return new Polled(new ReconcileWait.PendingObject(target, pending.heads(), accepted), progress);
    }

    /** Unlike a stream, it never looks at an object after the first with an obstacle. */
    private Optional<Progress> firstObstacle(Function<FluxObject, Optional<Progress>> check) {
        for (FluxObject name : order.objects()) {
            Optional<Progress> obstacle = check.apply(name);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }

    private Optional<Progress> checkActive(FluxObject name) {
        JsonNode live = objects.read(name);
        if (Metadata.terminating(live)) {
            return checks.obstacle(
                    name, Progress.State.FAILED, "is being deleted", List.of(), "Find out who deleted it, and why.");
        }
        return FluxStatus.isSuspended(live) ? checks.suspended(name) : Optional.empty();
    }

    private Optional<Progress> check(FluxObject name) {
        if (name.hasKind(FluxObject.HELM_CHART) && !name.equals(target)) {
            return checkChartOfRelease(name);
        }
        // What was applied a moment ago may have changed a release.
        JsonNode live = name.hasKind(FluxObject.HELM_RELEASE) ? objects.readAgain(name) : objects.read(name);
        if (live.isMissingNode()) {
            return checks.obstacle(
                    name,
                    Progress.State.WAITING,
                    "does not exist yet",
                    List.of(),
                    "Check the namespace and the name with: kubectl get "
                            + name.resource().plural() + " --all-namespaces");
        }
        return switch (name.kind()) {
            case FluxResources.KUSTOMIZATION -> checkKustomization(name, live);
            case FluxObject.HELM_RELEASE -> checkRelease(name, live);
            case FluxObject.HELM_CHART -> checkChart(name);
            default -> checkSource(name, live);
        };
    }

    private Optional<Progress> checkSource(FluxObject name, JsonNode live) {
        Optional<Progress> obstacle = (name.takesRequests(live) ? reconcile(name) : Optional.<Progress>empty())
                .or(() -> Optional.ofNullable(pending.heads().get(name.toString()))
                        .flatMap(head -> commits.in(name, head)));
        if (obstacle.isEmpty()) {
            accepted.add(name + " " + artifact(name));
        }
        return obstacle;
    }

    /** A Helm repository of the type oci has no revisions. */
    private boolean isAccepted(FluxObject source, String reported) {
        return accepted.contains(source + " " + reported)
                || (accepted.contains(source + " ") && !source.hasKind(FluxObject.EXTERNAL_ARTIFACT));
    }

    private Optional<Progress> reconcile(FluxObject name) {
        objects.request(name);
        if (!objects.isAnswered(name)) {
            return checks.unanswered(name);
        }
        JsonNode live = objects.read(name);
        if (FluxStatus.hasFailed(live) || Conditions.holds(live, "Stalled")) {
            return checks.notReady(name, FluxStatus.needsAPerson(live), true);
        }
        return ControllerChecks.isSettled(live) ? Optional.empty() : checks.waiting(name, "is being reconciled");
    }

    private Optional<Progress> checkKustomization(FluxObject name, JsonNode live) {
        boolean applied = checks.reports(name, "lastAppliedRevision");
        // The health checks of a release's Kustomization may be waiting for that release.
        if (order.isOwner(name)
                && (applied || (isCheckingHealth(live) && checks.reports(name, "lastAttemptedRevision")))) {
            return Optional.empty();
        }
        objects.request(name);
        if (applied && FluxStatus.isReady(live)) {
            return objects.isAnswered(name) ? Optional.empty() : checks.unanswered(name);
        }
        return checks.unapplied(name, artifact(FluxObject.referredTo(live, "/spec/sourceRef")));
    }

    private static boolean isCheckingHealth(JsonNode kustomization) {
        return FluxStatus.reason(kustomization).equals("HealthCheckFailed")
                || Json.text(Conditions.named(kustomization, "Reconciling"), "/message")
                        .startsWith("Running health checks");
    }

    /** helm-controller first copies a release's new version into its chart, or creates that. */
    private Optional<Progress> checkChartOfRelease(FluxObject chart) {
        for (FluxObject name : order.objects()) {
            if (name.hasKind(FluxObject.HELM_RELEASE)
                    && FluxObject.chartOf(objects.read(name)).equals(chart)) {
                JsonNode release = objects.readAgain(name);
                if (!FluxStatus.isObserved(release)) {
                    return checks.waiting(name, "has not been reconciled since it changed");
                }
                if (objects.read(chart).isMissingNode() && FluxStatus.hasFailed(release)) {
                    return checks.notReady(name, Conditions.holds(release, "Stalled"), false);
                }
            }
        }
        // The order has the source of the chart as it was read first.
        return objects.read(chart).isMissingNode() || objects.readAgain(chart).isMissingNode()
                ? checks.waiting(chart, "does not exist yet")
                : checkChart(chart);
    }

    private Optional<Progress> checkChart(FluxObject name) {
        return reconcile(name)
                .or(() -> checks.reports(name, "observedSourceArtifactRevision")
                        ? Optional.empty()
                        : checks.waiting(name, "has not been built yet"));
    }

    private Optional<Progress> checkRelease(FluxObject name, JsonNode live) {
        FluxObject chart = FluxObject.chartOf(live);
        if (!order.objects().contains(chart)) {
            return checks.waiting(name, "has a new chart");
        }
        boolean gaveUp = Json.text(Conditions.named(live, "Stalled"), "/reason").equals("RetriesExceeded");
        return checks.checkRelease(name)
                .map(progress -> gaveUp && progress.state() == Progress.State.FAILED
                        ? progress.withDetail(
                                "Flux has used all its retries. To try the same chart and values again, set "
                                        + argument("reset") + ".")
                        : progress);
    }

    /** A release's chart may have a source that this run does not follow. Any of its revisions will do. */
    private Optional<Progress> checkReleases() {
        if (!target.hasKind(FluxResources.KUSTOMIZATION)) {
            return Optional.empty();
        }
        var ofReleases = new ControllerChecks(
                target,
                revision,
                objects,
                (source, reported) -> !order.objects().contains(source) || isAccepted(source, reported));
        return new ReleaseChecks(ofReleases, List.of()).firstObstacle(() -> ChangedObjects.UNKNOWN);
    }

    private Progress judge() {
        JsonNode live = objects.read(target);
        if (!target.deploys()) {
            return checks.ready(
                    target.takesRequests(live)
                            ? "is Ready: " + Revisions.shortened(FluxStatus.message(live))
                            : "is not reconciled by Flux, so there is nothing to wait for");
        }
        String state = target.hasKind(FluxObject.HELM_RELEASE)
                ? "is Ready with the chart " + Json.text(live, "/status/lastAttemptedRevision")
                : "is Ready at " + Json.text(live, "/status/lastAppliedRevision");
        return checks.judge(Workloads.read(target, live, objects.kubernetes()), Revisions.shortened(state));
    }

    private String artifact(FluxObject source) {
        return Json.text(objects.read(source), "/status/artifact/revision");
    }

    record Polled(ReconcileWait.PendingObject next, Progress progress) {}
}
