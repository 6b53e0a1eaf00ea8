package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One poll of a {@link FluxTargetWait}. It follows the commit from the source to the Kustomization, to a release's chart
 * and the release, and to the workloads. Each check returns why the commit has not passed that stage, or nothing.
 */
final class FluxTargetPoll {
    private final FluxTargetWait wait;
    private final PollContext context;
    private final PolledObjects objects;
    private final ControllerChecks checks;
    private final Set<String> accepted;
    private final Map<String, PromotedChange.Presence> asked = new HashMap<>();

    FluxTargetPoll(FluxTargetWait wait, PollContext context, PolledObjects.RequestMode mode) {
        this.wait = wait;
        this.context = context;
        this.accepted = new HashSet<>(wait.accepted());
        this.objects = new PolledObjects(context.client(Kubernetes.class), mode, wait.requests(), name -> List.of());
        this.checks = new ControllerChecks(
                wait.target(),
                wait.change().commit(),
                objects,
                (source, revision) ->
                        !source.equals(wait.source()) || presence(revision).holds());
    }

    PollResult run() {
        // The source is read last, so that it is never at an earlier revision than what has applied it.
        Optional<Progress> obstacle = Stream.of(wait.target(), wait.applier(), wait.source())
                .flatMap(name -> checkActive(name).stream())
                .findFirst()
                .or(this::checkSource)
                .or(this::checkKustomization)
                .or(() -> wait.target().equals(wait.applier()) ? checkReleases() : checks.checkRelease(wait.target()));
        boolean soaking = wait.soak().sinceMillis() != 0;
        if (obstacle.filter(progress -> !soaking || progress.state() == Progress.State.FAILED)
                .isPresent()) {
            return new PollResult(wait.with(accepted, objects.requests(), wait.soak()), obstacle.get());
        }
        JsonNode target = read(wait.target());
        Workloads workloads = Workloads.read(wait.target(), target, objects.kubernetes());
        boolean healthy = Workloads.areElsewhere(target)
                ? !FluxStatus.hasFailed(target)
                : workloads.problems().isEmpty();
        Progress progress =
                obstacle.filter(any -> workloads.problems().isEmpty()).orElseGet(() -> judge(workloads));
        Soak.SoakResult soaked = wait.soak().next(progress, healthy, workloads.fingerprint(), workloads.healthStamp());
        return new PollResult(wait.with(accepted, objects.requests(), soaked.soak()), soaked.progress());
    }

    private Optional<Progress> checkActive(FluxObject name) {
        JsonNode object = read(name);
        if (object.isMissingNode() || Metadata.terminating(object)) {
            return superseded("someone has deleted " + name);
        }
        return FluxStatus.isSuspended(object) ? superseded("someone has suspended " + name) : Optional.empty();
    }

    private Optional<Progress> checkSource() {
        FluxObject name = wait.source();
        JsonNode source = read(name);
        if (!FollowedRef.of(source).isBranch(wait.change().branch().branch())
                || !FluxObject.referredTo(read(wait.applier()), "/spec/sourceRef")
                        .equals(name)) {
            return superseded("it no longer follows " + wait.change().branch());
        }
        String fetched = Json.text(source, "/status/artifact/revision");
        Optional<String> replacement = presence(fetched).replacement();
        if (replacement.isPresent()) {
            return Optional.of(PromotionWait.superseded(wait.target().subject(), replacement.get(), commit()));
        }
        if (presence(fetched).holds()) {
            return Optional.empty();
        }
        if (objects.isAnswered(name) && FluxStatus.hasFailed(source)) {
            return checks.notReady(name, FluxStatus.needsAPerson(source), true);
        }
        // Flux may read a mirror, which gets the commit later.
        objects.requestAgain(name);
        return checks.obstacle(
                name,
                Progress.State.WAITING,
                "has not fetched " + Revisions.shortened(commit()) + " yet",
                List.of(),
                "Check that source-controller runs, that it reads the repository that was pushed to, and that no forced push has removed the commit.");
    }

    private Optional<Progress> checkKustomization() {
        FluxObject name = wait.applier();
        // For a release, it is enough that its manifest has been applied.
        boolean ready = FluxStatus.isReady(read(name)) || !name.equals(wait.target());
        if (ready && checks.reports(name, "lastAppliedRevision")) {
            return Optional.empty();
        }
        objects.request(name);
        return checks.unapplied(name, commit());
    }

    private Optional<Progress> checkReleases() {
        return new ReleaseChecks(checks, wait.change().images())
                .firstObstacle(() -> ChangedObjects.of(
                        wait.change(),
                        read(wait.target()),
                        context.client(ConfigBranches.class)
                                .open(wait.change().branch())
                                .history()));
    }

    private Progress judge(Workloads workloads) {
        String applied = FluxStatus.commit(Json.text(read(wait.applier()), "/status/lastAppliedRevision"));
        Progress judged = checks.judge(workloads, "is Ready at " + Revisions.shortened(applied));
        return judged.state() == Progress.State.READY && !Workloads.areElsewhere(read(wait.target()))
                ? checkImages(workloads, judged)
                : judged;
    }

    /** Someone may have changed a workload since Flux applied it, which a reconciliation undoes. */
    private Progress checkImages(Workloads workloads, Progress ready) {
        var images = new WorkloadImages(workloads);
        Progress checked = wait.change()
                .unnamed()
                .check(
                        images.check(ready, wait.change().images(), wait.pinned(), read(wait.target())),
                        images.running());
        if (checked.state() == Progress.State.READY || objects.isAnswered(wait.target())) {
            return checked;
        }
        objects.request(wait.target());
        return checks.unanswered(wait.target()).orElseThrow();
    }

    private JsonNode read(FluxObject name) {
        return objects.read(name);
    }

    private PromotedChange.Presence presence(String revision) {
        String commit = FluxStatus.commit(revision);
        if (accepted.contains(commit)) {
            return new PromotedChange.Presence(RevisionMatch.CONTAINS, Optional.empty());
        }
        PromotedChange.Presence presence =
                asked.computeIfAbsent(commit, key -> wait.change().presenceIn(key, context));
        if (presence.holds()) {
            accepted.add(commit);
        }
        return presence;
    }

    private Optional<Progress> superseded(String how) {
        return Optional.of(
                Progress.superseded(wait.target().subject(), how, "Find out who did that, and why.", commit()));
    }

    private String commit() {
        return wait.change().commit();
    }
}
