package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.wait.WorkloadProblem;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what kustomize-controller and helm-controller say on the way to one target, and asks them to reconcile. Each check
 * returns why the awaited revision has not passed that object, or nothing.
 *
 * @param commit the one that is waited for, where it is known
 * @param holds whether a revision of a source is one that the run waits for
 */
record ControllerChecks(
        FluxObject target, @Nullable String commit, PolledObjects objects, BiPredicate<FluxObject, String> holds) {
    /** Flux retries these for ever, under the same reasons as a webhook's timeout or a slow rollout. */
    private static final Pattern FINAL_APPLY_ERROR =
            Pattern.compile("dry-run failed \\((Invalid|Forbidden|BadRequest)\\)|failed to create typed patch object"
                    + "|failed early due to stalled resources|kustomization path not found");

    private static final Set<String> FAILED_RELEASE = Set.of("RetriesExceeded", "MissingRollbackTarget");

    /** Whether a field of a Kustomization's or a chart's status has a revision that the run waits for. */
    boolean reports(FluxObject name, String field) {
        return holds.test(
                FluxObject.referredTo(read(name), "/spec/sourceRef"), Json.text(read(name), "/status/" + field));
    }

    /** Why a Kustomization that was asked to reconcile is not Ready at the revision. */
    Optional<Progress> unapplied(FluxObject name, String revision) {
        JsonNode object = read(name);
        if (!FluxStatus.hasFailed(object)) {
            return waiting(name, "has not finished applying " + Revisions.shortened(revision));
        }
        // Flux begins by itself when the source changes. Its answer to the request would take a second health check.
        if (!objects.isAnswered(name) && !(objects.hasNewAttempt(name) && reports(name, "lastAttemptedRevision"))) {
            return unanswered(name);
        }
        boolean isFinal = FluxStatus.needsAPerson(object)
                || FINAL_APPLY_ERROR.matcher(FluxStatus.message(object)).find();
        // These two come before Flux records which revision it attempts.
        boolean early = Conditions.holds(object, "Stalled")
                || (objects.runAsks() && FluxStatus.reason(object).equals("ArtifactFailed"));
        // Flux would look at the dependency again only after 30 seconds.
        return notReady(
                name,
                isFinal && (early || reports(name, "lastAttemptedRevision")),
                FluxStatus.reason(object).equals("DependencyNotReady"));
    }

    /** A release reports no commit, and a change in {@code valuesFrom} leaves its generation alone, so it is always asked. */
    Optional<Progress> checkRelease(FluxObject name) {
        objects.request(name);
        if (!objects.isAnswered(name)) {
            return unanswered(name);
        }
        JsonNode release = read(name);
        boolean stalled = Conditions.holds(release, "Stalled");
        if (stalled && !FAILED_RELEASE.contains(Json.text(Conditions.named(release, "Stalled"), "/reason"))) {
            return notReady(name, true, false);
        }
        return checkChart(name, release).or(() -> {
            if (FluxStatus.hasFailed(release)) {
                return notReady(name, stalled, FluxStatus.reason(release).equals("DependencyNotReady"));
            }
            return isSettled(release) ? Optional.empty() : waiting(name, "is being upgraded");
        });
    }

    static boolean isSettled(JsonNode object) {
        return FluxStatus.isReady(object) && !Conditions.holds(object, "Reconciling");
    }

    private Optional<Progress> checkChart(FluxObject owner, JsonNode release) {
        FluxObject name = FluxObject.chartOf(release);
        JsonNode chart = read(name);
        if (FluxStatus.hasFailed(chart)) {
            return checkFailedChart(name, chart);
        }
        boolean built = name.takesRequests(chart) ? isSettled(chart) : Conditions.holds(chart, "Ready");
        if (!built || (name.hasKind(FluxObject.HELM_CHART) && !reports(name, "observedSourceArtifactRevision"))) {
            return FluxStatus.hasFailed(release) && chart.isMissingNode()
                    ? notReady(owner, false, false)
                    : waiting(name, "has not been built yet");
        }
        String revision = Json.text(chart, "/status/artifact/revision");
        boolean taken = name.hasKind(FluxObject.HELM_CHART)
                ? revision.equals(Json.text(release, "/status/lastAttemptedRevision"))
                : revision.endsWith(Json.text(release, "/status/lastAttemptedRevisionDigest"));
        if (taken) {
            return Optional.empty();
        }
        return FluxStatus.hasFailed(release)
                ? notReady(owner, false, false)
                : waiting(owner, "has not taken up the chart " + revision + " yet");
    }

    /** A version that was published a moment ago is not in the index that Flux has, until its repository is read again. */
    private Optional<Progress> checkFailedChart(FluxObject name, JsonNode chart) {
        FluxObject index = FluxObject.referredTo(chart, "/spec/sourceRef");
        return LiveCluster.ifAllowed(() -> {
                    if (name.hasKind(FluxObject.HELM_CHART)
                            && read(index).isObject()
                            && index.takesRequests(read(index))) {
                        objects.request(index);
                        if (!objects.isAnswered(index)) {
                            return notReady(name, false, false);
                        }
                    }
                    objects.request(name);
                    return notReady(name, objects.isAnswered(name) && FluxStatus.needsAPerson(chart), false);
                })
                .orElseGet(() -> notReady(name, false, false));
    }

    /** @param applied what Flux says of the target, such as "is Ready at 4f2a91c" */
    Progress judge(Workloads workloads, String applied) {
        if (Workloads.areElsewhere(read(target))) {
            return ready(applied);
        }
        if (workloads.problems().isEmpty()) {
            return ready(applied + " and healthy");
        }
        WorkloadProblem first = workloads.problems().get(0);
        return progress(
                        first.isFinal() ? Progress.State.FAILED : Progress.State.WAITING,
                        applied + ", but " + first,
                        workloads.details(objects.kubernetes()),
                        "See: kubectl -n " + first.workload().namespace() + " describe "
                                + first.workload().kind().toLowerCase(Locale.ROOT) + " "
                                + first.workload().name())
                .withSync(Change.Status.DONE);
    }

    Progress ready(String summary) {
        return progress(Progress.State.READY, summary, List.of(), "").withSync(Change.Status.DONE);
    }

    /** @param askAgain whether to ask for another attempt, where Flux's own would come late */
    Optional<Progress> notReady(FluxObject name, boolean isFinal, boolean askAgain) {
        if (askAgain && !isFinal) {
            objects.requestAgain(name);
        }
        return obstacle(
                name,
                isFinal ? Progress.State.FAILED : Progress.State.WAITING,
                "is not Ready: " + FluxStatus.reason(read(name)),
                FluxStatus.message(read(name)).lines().toList(),
                "See: " + name.describeCommand());
    }

    Optional<Progress> suspended(FluxObject name) {
        return obstacle(name, Progress.State.FAILED, "is suspended", List.of(), "Resume it: " + name.resumeCommand());
    }

    Optional<Progress> unanswered(FluxObject name) {
        return waiting(
                name,
                objects.runAsks()
                        ? "has not been reconciled since this run asked"
                        : "has not been reconciled since it changed");
    }

    Optional<Progress> waiting(FluxObject name, String state) {
        List<String> earlier = FluxStatus.hasFailed(read(name))
                ? FluxStatus.message(read(name))
                        .lines()
                        .map(line -> "Earlier: " + line)
                        .toList()
                : List.of();
        return obstacle(name, Progress.State.WAITING, state, earlier, "See: " + name.describeCommand());
    }

    /** The target's progress, where it or an object before it is in this state. */
    Optional<Progress> obstacle(
            FluxObject name, Progress.State state, String summary, List<String> details, String remedy) {
        return Optional.of(
                progress(state, (name.equals(target) ? "" : "needs " + name + ", which ") + summary, details, remedy));
    }

    private Progress progress(Progress.State state, String summary, List<String> details, String remedy) {
        return new Progress(target.subject(), state, summary, details, remedy, commit);
    }

    private JsonNode read(FluxObject name) {
        return objects.read(name);
    }
}
