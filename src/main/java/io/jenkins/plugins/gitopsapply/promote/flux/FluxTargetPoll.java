package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One poll of a {@link FluxTargetWait}. It follows the commit from the source to the Kustomization, to a release's chart
 * and the release, and to the workloads. Each check returns why the commit has not passed that stage, or nothing.
 */
final class FluxTargetPoll {
    /** Flux retries these for ever, under the same reasons as a webhook's timeout or a slow rollout. */
    private static final Pattern FINAL_APPLY_ERROR =
            Pattern.compile("dry-run failed \\((Invalid|Forbidden|BadRequest)\\)|failed to create typed patch object"
                    + "|failed early due to stalled resources|kustomization path not found");

    private static final Set<String> FAILED_RELEASE = Set.of("RetriesExceeded", "MissingRollbackTarget");

    private final FluxTargetWait wait;
    private final PollContext context;
    private final Kubernetes kubernetes;
    private final boolean mayAct;
    private final Set<String> accepted;
    private final Map<FluxObject, ReconcileRequest> requests = new LinkedHashMap<>();
    private final Map<FluxObject, JsonNode> objects = new HashMap<>();
    private final Map<String, PromotedChange.Presence> asked = new HashMap<>();

    /** @param mayAct false for a poll that only reads */
    FluxTargetPoll(FluxTargetWait wait, PollContext context, boolean mayAct) {
        this.wait = wait;
        this.context = context;
        this.kubernetes = context.client(Kubernetes.class);
        this.mayAct = mayAct;
        this.accepted = new HashSet<>(wait.accepted());
        wait.requests().forEach(request -> requests.put(request.object(), request));
    }

    PollResult run() {
        // The source is read last, so that it is never at an earlier revision than what has applied it.
        Optional<Progress> obstacle = Stream.of(wait.target(), wait.applier(), wait.source())
                .flatMap(name -> checkActive(name).stream())
                .findFirst()
                .or(this::checkSource)
                .or(this::checkKustomization)
                .or(this::checkRelease);
        boolean soaking = wait.soak().sinceMillis() != 0;
        if (obstacle.filter(progress -> !soaking || progress.state() == Progress.State.FAILED)
                .isPresent()) {
            return new PollResult(wait.with(accepted, requests.values(), wait.soak()), obstacle.get());
        }
        JsonNode target = read(wait.target());
        Workloads workloads = Workloads.read(wait.target(), target, kubernetes);
        boolean healthy = Workloads.areElsewhere(target)
                ? !FluxStatus.hasFailed(target)
                : workloads.problems().isEmpty();
        Progress progress =
                obstacle.filter(any -> workloads.problems().isEmpty()).orElseGet(() -> judge(workloads));
        Soak.SoakResult soaked = wait.soak().next(progress, healthy, workloads.fingerprint(), workloads.healthStamp());
        return new PollResult(wait.with(accepted, requests.values(), soaked.soak()), soaked.progress());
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
        if (isAnswered(name) && FluxStatus.hasFailed(source)) {
            return notReady(name, FluxStatus.needsAPerson(source), true);
        }
        // Flux may read a mirror, which gets the commit later.
        requestAgain(name);
        return Optional.of(
                progress(
                        Progress.State.WAITING,
                        about(name) + "has not fetched " + Revisions.shortened(commit()) + " yet",
                        List.of(),
                        "Check that source-controller runs, that it reads the repository that was pushed to, and that no forced push has removed the commit."));
    }

    private Optional<Progress> checkKustomization() {
        FluxObject name = wait.applier();
        JsonNode object = read(name);
        // For a release, it is enough that its manifest has been applied.
        boolean ready = FluxStatus.isReady(object) || !name.equals(wait.target());
        if (ready && presence(Json.text(object, "/status/lastAppliedRevision")).holds()) {
            return Optional.empty();
        }
        request(name);
        if (!FluxStatus.hasFailed(object)) {
            return waiting(name, "has not finished applying " + Revisions.shortened(commit()));
        }
        // Flux begins by itself when the source changes. Its answer to the request would take a second health check.
        String attempted = Json.text(object, "/status/lastAttemptedRevision");
        boolean newAttempt = Optional.ofNullable(requests.get(name))
                .filter(made -> !made.earlierAttempt().equals(attempted))
                .isPresent();
        if (!isAnswered(name) && !(newAttempt && presence(attempted).holds())) {
            return unanswered(name);
        }
        boolean isFinal = FluxStatus.needsAPerson(object)
                || FINAL_APPLY_ERROR.matcher(FluxStatus.message(object)).find();
        // These two come before Flux records which revision it attempts.
        boolean early =
                Conditions.holds(object, "Stalled") || FluxStatus.reason(object).equals("ArtifactFailed");
        // Flux would look at the dependency again only after 30 seconds.
        return notReady(
                name,
                isFinal && (early || presence(attempted).holds()),
                FluxStatus.reason(object).equals("DependencyNotReady"));
    }

    /** A release reports no commit, and a change in {@code valuesFrom} leaves its generation alone, so it is always asked. */
    private Optional<Progress> checkRelease() {
        FluxObject name = wait.target();
        if (name.equals(wait.applier())) {
            return Optional.empty();
        }
        request(name);
        if (!isAnswered(name)) {
            return unanswered(name);
        }
        JsonNode release = read(name);
        boolean stalled = Conditions.holds(release, "Stalled");
        if (stalled && !FAILED_RELEASE.contains(Json.text(Conditions.named(release, "Stalled"), "/reason"))) {
            return notReady(name, true, false);
        }
        return checkChart(release).or(() -> {
            if (FluxStatus.hasFailed(release)) {
                return notReady(name, stalled, FluxStatus.reason(release).equals("DependencyNotReady"));
            }
            boolean done = FluxStatus.isReady(release) && !Conditions.holds(release, "Reconciling");
            return done ? Optional.empty() : waiting(name, "is being upgraded");
        });
    }

    private Optional<Progress> checkChart(JsonNode release) {
        FluxObject name = FluxObject.chartOf(release);
        JsonNode chart = read(name);
        if (FluxStatus.hasFailed(chart)) {
            return checkFailedChart(name, chart);
        }
        boolean fromSource = FluxObject.referredTo(chart, "/spec/sourceRef").equals(wait.source());
        if (!FluxStatus.isReady(chart)
                || Conditions.holds(chart, "Reconciling")
                || (fromSource
                        && !presence(Json.text(chart, "/status/observedSourceArtifactRevision"))
                                .holds())) {
            return FluxStatus.hasFailed(release) && chart.isMissingNode()
                    ? notReady(wait.target(), false, false)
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
                ? notReady(wait.target(), false, false)
                : waiting(wait.target(), "has not taken up the chart " + revision + " yet");
    }

    /** A version that was published a moment ago is not in the index that Flux has, until its repository is read again. */
    private Optional<Progress> checkFailedChart(FluxObject name, JsonNode chart) {
        FluxObject index = FluxObject.referredTo(chart, "/spec/sourceRef");
        boolean indexed = name.hasKind(FluxObject.HELM_CHART) && !index.equals(wait.source());
        return Workloads.ifAllowed(() -> {
                    // Flux does not reconcile a HelmRepository of the type oci.
                    if (indexed
                            && read(index).isObject()
                            && !Json.text(read(index), "/spec/type").equals("oci")) {
                        request(index);
                        if (!isAnswered(index)) {
                            return notReady(name, false, false);
                        }
                    }
                    request(name);
                    return notReady(name, isAnswered(name) && FluxStatus.needsAPerson(chart), false);
                })
                .orElseGet(() -> notReady(name, false, false));
    }

    private Progress judge(Workloads workloads) {
        String applied = "is Ready at "
                + Revisions.shortened(
                        FluxStatus.commit(Json.text(read(wait.applier()), "/status/lastAppliedRevision")));
        if (Workloads.areElsewhere(read(wait.target()))) {
            return progress(Progress.State.READY, applied, List.of(), "");
        }
        if (workloads.problems().isEmpty()) {
            return checkImages(workloads, progress(Progress.State.READY, applied + " and healthy", List.of(), ""));
        }
        WorkloadProblem first = workloads.problems().get(0);
        return progress(
                        first.isFinal() ? Progress.State.FAILED : Progress.State.WAITING,
                        applied + ", but " + first,
                        workloads.details(kubernetes),
                        "See: kubectl -n " + first.workload().namespace() + " describe "
                                + first.workload().kind().toLowerCase(Locale.ROOT) + " "
                                + first.workload().name())
                .withSync(Change.Status.DONE);
    }

    /** Someone may have changed a workload since Flux applied it, which a reconciliation undoes. */
    private Progress checkImages(Workloads workloads, Progress ready) {
        Progress checked = workloads.checkImages(ready, wait.change().images(), read(wait.target()));
        if (checked.state() == Progress.State.READY || isAnswered(wait.target())) {
            return checked;
        }
        request(wait.target());
        return unanswered(wait.target()).orElseThrow();
    }

    private JsonNode read(FluxObject name) {
        return objects.computeIfAbsent(name, key -> key.read(kubernetes));
    }

    private void request(FluxObject name) {
        if (mayAct) {
            requests.computeIfAbsent(name, key -> ReconcileRequest.send(key, read(key), kubernetes));
        }
    }

    private void requestAgain(FluxObject name) {
        if (mayAct) {
            requests.computeIfPresent(name, (key, made) -> made.mayBeRepeated(read(key)) ? null : made);
            request(name);
        }
    }

    /** An object that was read before this poll's request still shows the answer to an earlier one. */
    private boolean isAnswered(FluxObject name) {
        ReconcileRequest made = requests.get(name);
        return made != null && wait.requests().contains(made) && made.hasAnswerIn(read(name));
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

    /** @param askAgain whether to ask for another attempt, where Flux's own would come late */
    private Optional<Progress> notReady(FluxObject name, boolean isFinal, boolean askAgain) {
        if (askAgain && !isFinal) {
            requestAgain(name);
        }
        return Optional.of(progress(
                isFinal ? Progress.State.FAILED : Progress.State.WAITING,
                about(name) + "is not Ready: " + FluxStatus.reason(read(name)),
                FluxStatus.message(read(name)).lines().toList(),
                "See: " + name.describeCommand()));
    }

    private Optional<Progress> unanswered(FluxObject name) {
        return waiting(name, "has not been reconciled since this run asked");
    }

    private Optional<Progress> waiting(FluxObject name, String state) {
        List<String> earlier = FluxStatus.hasFailed(read(name))
                ? FluxStatus.message(read(name))
                        .lines()
                        .map(line -> "Earlier: " + line)
                        .toList()
                : List.of();
        return Optional.of(
                progress(Progress.State.WAITING, about(name) + state, earlier, "See: " + name.describeCommand()));
    }

    private Optional<Progress> superseded(String how) {
        return Optional.of(
                Progress.superseded(wait.target().subject(), how, "Find out who did that, and why.", commit()));
    }

    /** Begins a summary that is about the target or about an object before it. */
    private String about(FluxObject name) {
        return name.equals(wait.target()) ? "" : "needs " + name + ", which ";
    }

    private Progress progress(Progress.State state, String summary, List<String> details, String remedy) {
        return new Progress(wait.target().subject(), state, summary, details, remedy, commit())
                .withSync(state == Progress.State.READY ? Change.Status.DONE : null);
    }

    private String commit() {
        return wait.change().commit();
    }
}
