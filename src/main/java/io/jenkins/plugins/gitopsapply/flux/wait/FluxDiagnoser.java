package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.report.Diagnosis;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoser;
import io.jenkins.plugins.gitopsapply.run.diagnosis.DiagnosisReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Tells why one of Flux's objects, or a controller's Deployment, is not healthy. */
@Restricted(NoExternalUse.class)
public record FluxDiagnoser(Kubernetes kubernetes, Secrets secrets) implements Diagnoser {
    /** Each has a Pod too. */
    private static final int MOST_WORKLOADS = DiagnosisReader.MOST_RESOURCES / 2;

    private static final int MOST_OBJECTS = 6;

    /** The clients of an operation that waits for Flux. */
    public static List<Object> with(ClusterAccess cluster, RunContext context) {
        var kubernetes = new Kubernetes(cluster, context.deadline(), context.secrets());
        return List.of(kubernetes, new FluxDiagnoser(kubernetes, context.secrets()));
    }

    @Override
    public Optional<Diagnosis> diagnose(Subject subject) {
        var reader = new DiagnosisReader(secrets);
        if (subject.kind().equals(FluxResources.DEPLOYMENT)) {
            return kubernetes
                    .get(FluxResources.DEPLOYMENTS.in(subject.namespace()), subject.name())
                    .map(deployment -> reader.of(withMore(ifUnhealthy(deployment, reader))));
        }
        return FluxObject.named(subject)
                .map(name -> reader.of(fluxObject(name, ConcurrentHashMap.newKeySet(), reader)));
    }

    /** For resources whose problems the wait has already told. */
    private static List<Diagnosis.UnhealthyResource> withMore(List<Diagnosis.UnhealthyResource> resources) {
        return resources.stream()
                .filter(each -> !each.events().isEmpty() || !each.logs().isEmpty())
                .toList();
    }

    private List<Diagnosis.UnhealthyResource> fluxObject(
            FluxObject name, Set<FluxObject> seen, DiagnosisReader reader) {
        boolean told = seen.isEmpty();
        if (seen.size() >= MOST_OBJECTS || !seen.add(name)) {
            return List.of();
        }
        JsonNode live = reader.read("Flux objects", () -> name.read(kubernetes)).orElse(MissingNode.getInstance());
        if (live.isMissingNode()) {
            return List.of();
        }
        return together(List.of(
                () -> name.deploys() ? workloads(name, live, seen, reader) : List.of(),
                () -> failedHooks(name, live, reader),
                () -> told
                        ? withMore(ownEvents(name, live, "", reader))
                        : ownEvents(name, live, ": " + FluxStatus.message(live), reader),
                () -> FluxStatus.reason(live).equals("DependencyNotReady")
                        ? name.dependencies(live)
                                .flatMap(other -> fluxObject(other, seen, reader).stream())
                                .toList()
                        : List.of()));
    }

    private List<Diagnosis.UnhealthyResource> workloads(
            FluxObject name, JsonNode live, Set<FluxObject> seen, DiagnosisReader reader) {
        Workloads workloads = reader.read("Workloads", () -> Workloads.read(name, live, kubernetes))
                .orElse(new Workloads(List.of(), List.of(), List.of()));
        return Parallel.map(
                        workloads.problems().stream().limit(MOST_WORKLOADS).toList(),
                        problem -> FluxObject.named(problem.workload())
                                .map(release -> fluxObject(release, seen, reader))
                                .or(() -> workloads.objectOf(problem).map(object -> workload(problem, object, reader)))
                                .orElseGet(() -> List.of(
                                        reader.resource(problem.workload().toString(), problem.state(), List::of))))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** A chart's hooks are in no inventory, but the release's message names the one that failed. */
    private List<Diagnosis.UnhealthyResource> failedHooks(FluxObject name, JsonNode release, DiagnosisReader reader) {
        if (!name.hasKind(FluxObject.HELM_RELEASE) || FluxStatus.isReady(release) || Workloads.areElsewhere(release)) {
            return List.of();
        }
        Set<String> words = Json.items(release.at("/status/conditions"))
                .flatMap(condition -> Stream.of(Json.text(condition, "/message").split("[^-.\\w]+")))
                .collect(Collectors.toSet());
        return Stream.of("Job", "Pod")
                .filter(kind -> words.stream().anyMatch(kind::equalsIgnoreCase))
                .flatMap(kind -> {
                    ApiResource hooks = Workloads.inTargetNamespace(kind, name, release);
                    return reader.read("Hooks", () -> kubernetes.list(hooks, "")).orElse(List.of()).stream()
                            .map(hook ->
                                    hook.put("apiVersion", hooks.apiVersion()).put("kind", kind));
                })
                .filter(hook -> hook.at("/metadata/annotations").has("helm.sh/hook")
                        && words.contains(FluxResources.name(hook)))
                .flatMap(hook -> ifUnhealthy(hook, reader).stream())
                .toList();
    }

    /** Flux repeats its message as an event, and only a release's has more: Helm's last log lines. */
    private List<Diagnosis.UnhealthyResource> ownEvents(
            FluxObject name, JsonNode live, String message, DiagnosisReader reader) {
        if (!FluxStatus.hasFailed(live)) {
            return List.of();
        }
        return List.of(reader.resource(
                name.toString(),
                "is not Ready: " + FluxStatus.reason(live) + message,
                () -> kubernetes.events(live).stream()
                        .filter(event -> !Json.text(event, "/message").equals(FluxStatus.message(live)))
                        .toList()));
    }

    private List<Diagnosis.UnhealthyResource> ifUnhealthy(JsonNode object, DiagnosisReader reader) {
        return WorkloadProblem.of(object)
                .map(problem -> workload(problem, object, reader))
                .orElse(List.of());
    }

    private List<Diagnosis.UnhealthyResource> workload(
            WorkloadProblem problem, JsonNode object, DiagnosisReader reader) {
        if (problem.workload().kind().equals("Pod")) {
            return List.of(pod(object, reader));
        }
        return together(List.of(
                () -> List.of(reader.resource(
                        problem.workload().toString(), problem.state(), () -> kubernetes.events(object))),
                () -> reader.read("Pods", () -> UnhealthyPods.newest(object, kubernetes)).stream()
                        .flatMap(Optional::stream)
                        .map(pod -> pod(pod, reader))
                        .toList()));
    }

    private Diagnosis.UnhealthyResource pod(JsonNode pod, DiagnosisReader reader) {
        return reader.pod(
                UnhealthyPods.title(pod),
                UnhealthyPods.problem(pod),
                () -> kubernetes.events(pod),
                () -> pod,
                container ->
                        kubernetes.log(pod, container.name(), container.previous(), DiagnosisReader.MOST_LOG_LINES));
    }

    /** After a timeout there is little time, so the parts are read at once. */
    private static List<Diagnosis.UnhealthyResource> together(List<Supplier<List<Diagnosis.UnhealthyResource>>> parts) {
        return Parallel.map(parts, Supplier::get).stream().flatMap(List::stream).toList();
    }
}
