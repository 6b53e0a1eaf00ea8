package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.promote.repository.GitReadingOperation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds what a {@link FluxReconcile} has to reconcile, and refuses it before any request if that cannot work. */
final class ReconcilePlanner {
    private final FluxReconcile operation;
    private final ReconcileOptions options;
    private final LiveCluster live;
    private final RunContext context;
    private final SourceHistory history;
    private final Map<FluxObject, JsonNode> objects = new ConcurrentHashMap<>();
    private final Map<FluxObject, Boolean> leftAlone = new ConcurrentHashMap<>();
    private final Map<List<String>, Optional<String>> heads = new HashMap<>();

    ReconcilePlanner(FluxReconcile operation, LiveCluster live) {
        this.operation = operation;
        this.options = operation.options();
        this.live = live;
        this.context = live.context();
        this.history = new SourceHistory(operation.git(), SourceHistory.GitAnswers.NONE, context);
    }

    GitReadingOperation.ReadRepositories repositories() {
        List<String> urls = orders().stream()
                .flatMap(order -> order.sources().stream())
                .filter(source -> SourceHistory.branch(source, read(source)).isPresent())
                .map(source -> Json.text(read(source), "/spec/url"))
                .toList();
        return new GitReadingOperation.ReadRepositories(
                urls, objects.values().stream().noneMatch(JsonNode::isMissingNode));
    }

    PreparedPlan plan() {
        List<ReconcileOrder> orders = orders();
        List<FluxObject> targets = orders.stream().map(ReconcileOrder::target).toList();
        if (!options.releaseAnnotations().isEmpty()
                && targets.stream().noneMatch(target -> target.hasKind(FluxObject.HELM_RELEASE))) {
            throw Failure.invalid(
                    argument(options.force() ? "force" : "reset") + " is only for a HelmRelease, and none is selected.",
                    "Leave it out.");
        }
        List<FluxObject> others = leftAlone.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(FluxObject::toString))
                .toList();
        others.forEach(name -> context.log()
                .warn(name + " comes first, but is not reconciled or waited for: the Kubernetes account may not "
                        + permission(name) + "."));
        var wait = new ReconcileWait(
                orders.stream()
                        .map(order -> new ReconcileWait.PendingObject(order.target(), heads(order), Set.of()))
                        .toList(),
                targets,
                others,
                List.of(),
                history.answers());
        List<String> goal = orders.stream()
                .map(order -> order.target() + " " + Json.write(options))
                .toList();
        return new PreparedPlan(
                Plan.of(
                        live.kubernetes().server(),
                        goal,
                        orders.stream().map(this::change).toList()),
                refusal(orders),
                List.of(),
                () -> Optional.of(wait));
    }

    private List<ReconcileOrder> orders() {
        live.connect();
        List<FluxObject> targets = operation.selection().find(live);
        return Parallel.map(
                targets,
                target -> new ReconcileOrder(target, this::read, name -> !targets.contains(name) && isLeftAlone(name)));
    }

    private JsonNode read(FluxObject name) {
        return objects.computeIfAbsent(name, key -> live.call(key::read));
    }

    private boolean isLeftAlone(FluxObject name) {
        return leftAlone.computeIfAbsent(name, key -> !permission(key).isGranted(live.kubernetes(), context));
    }

    private KubernetesPermission permission(FluxObject name) {
        return KubernetesPermission.on(
                options.request() && context.options().action().writes() ? "patch" : "get", name);
    }

    /** Without a request, nothing but Git tells whether a source is at the head. */
    private Map<String, String> heads(ReconcileOrder order) {
        var found = new TreeMap<String, String>();
        if (!options.request() && options.revision() == null) {
            for (FluxObject source : order.sources()) {
                SourceHistory.branch(source, read(source))
                        .flatMap(branch ->
                                head(source, CommitCheck.url(operation.git(), order, source, read(source)), branch))
                        .ifPresent(commit -> found.put(source.toString(), commit));
            }
        }
        return found;
    }

    private Optional<String> head(FluxObject source, String url, String branch) {
        Optional<String> head = heads.computeIfAbsent(List.of(url, branch), key -> history.head(url, branch));
        if (head.isEmpty()) {
            context.log()
                    .warn("Without access to Git, it cannot be told whether " + source + " is at the head of " + branch
                            + ", so the run waits for what Flux has already fetched. To wait for a new commit, pass "
                            + argument("revision") + ".");
        }
        return head;
    }

    private Change change(ReconcileOrder order) {
        FluxObject target = order.target();
        var notes = new ArrayList<String>();
        if (read(target).isMissingNode()) {
            notes.add("It does not exist yet, and is waited for."
                    + (options.request()
                            ? " Then the run asks Flux to reconcile its source, what it depends on, and it."
                            : ""));
        } else if (options.request() && order.objects().size() > 1) {
            notes.add("The run asks Flux to reconcile "
                    + order.objects().stream()
                            .filter(this::takesRequests)
                            .map(FluxObject::toString)
                            .collect(joining(", then "))
                    + (target.hasKind(FluxResources.KUSTOMIZATION) ? ReleaseChecks.PLAN_NOTE : "") + ".");
        }
        if (target.hasKind(FluxObject.HELM_RELEASE) && options.force()) {
            notes.add("Helm upgrades it even if nothing has changed.");
        }
        if (target.hasKind(FluxObject.HELM_RELEASE) && options.reset()) {
            notes.add("Its failure counts are reset.");
        }
        if (Workloads.areElsewhere(read(target))) {
            notes.add("It deploys to another cluster, so only Flux's own health checks count.");
        }
        return Change.of(target.subject(), options.request() ? Change.Action.SYNC : Change.Action.NONE, Comparison.SAME)
                .withRevision(options.revision())
                .withNotes(notes);
    }

    private boolean takesRequests(FluxObject name) {
        return name.takesRequests(read(name));
    }

    private Optional<Failure> refusal(List<ReconcileOrder> orders) {
        var problems = new Problems();
        List<FluxObject> all = orders.stream()
                .flatMap(order -> order.objects().stream())
                .distinct()
                .toList();
        all.stream()
                .filter(name -> FluxStatus.isSuspended(read(name)))
                .forEach(name -> problems.add(name + " is suspended. Resume it: " + name.resumeCommand()));
        orders.stream()
                .filter(order -> options.revision() != null
                        && order.sources().stream()
                                .noneMatch(source ->
                                        source.mayNameACommit() || read(source).isMissingNode()))
                .forEach(order -> problems.add(order.target() + " has no source that names a commit. Leave out "
                        + argument("revision") + "."));
        if (context.options().action().writes()) {
            Stream<KubernetesPermission> requests = all.stream()
                    .filter(name -> options.request() && takesRequests(name) && !leftAlone.containsKey(name))
                    .map(this::permission);
            Stream<KubernetesPermission> releases = orders.stream()
                    .map(ReconcileOrder::target)
                    .filter(target -> options.request() && target.hasKind(FluxResources.KUSTOMIZATION))
                    .flatMap(target ->
                            context.retry().call(() -> ReleaseChecks.permissions(read(target), live.kubernetes())));
            Stream<KubernetesPermission> reads = orders.stream()
                    .map(ReconcileOrder::target)
                    .flatMap(target -> KubernetesPermission.toReadWorkloads(target, read(target)));
            KubernetesPermission.missing(
                            Stream.of(requests, releases, reads)
                                    .flatMap(each -> each)
                                    .distinct()
                                    .toList(),
                            live.kubernetes(),
                            context)
                    .forEach(missing ->
                            problems.add("The Kubernetes account must be allowed to " + missing + ". Grant that"
                                    + (missing.verb().equals("patch")
                                            ? ", or only wait: see " + argument("request") + "."
                                            : ".")));
        }
        return problems.failure();
    }
}
