package io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.report.Diagnosis;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoser;
import io.jenkins.plugins.gitopsapply.run.diagnosis.DiagnosisReader;
import io.jenkins.plugins.gitopsapply.run.diagnosis.FailingContainer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Tells why an Application, or the Applications below it or below a set, are not healthy. Core mode has no resource tree. */
@Restricted(NoExternalUse.class)
public record ApplicationDiagnoser(ArgoCdClient client) implements Diagnoser {
    private static final int MOST_CHILDREN = 2;

    /** The clients of an operation that waits for applications. */
    public static List<Object> with(ArgoCdClient client) {
        return List.of(client, new ApplicationDiagnoser(client));
    }

    @Override
    public Optional<Diagnosis> diagnose(Subject subject) {
        if (client.core()
                || !Set.of(ArgoCdCrds.APPLICATION, ArgoCdCrds.APPLICATION_SET).contains(subject.kind())) {
            return Optional.empty();
        }
        var reader = new DiagnosisReader(client.context().secrets());
        String namespace = requireNonNullElse(subject.namespace(), "");
        boolean isSet = subject.kind().equals(ArgoCdCrds.APPLICATION_SET);
        JsonNode object = client.getOnce(
                "read " + subject,
                isSet
                        ? ApplicationSetState.route(subject.name(), namespace)
                        : new ApplicationId(subject, namespace, "").route());
        var found = new ArrayList<Diagnosis.UnhealthyResource>(isSet ? List.of() : resources(object, reader));
        if (isSet || managed(object).findAny().isPresent()) {
            for (JsonNode child : reader.read("Child applications", () -> unhealthyBelow(object))
                    .orElse(List.of())) {
                found.addAll(resources(child, reader));
            }
        }
        return Optional.of(reader.of(found));
    }

    /** Tells of one of an application's resources, and of what is unhealthy below it. */
    public Diagnosis diagnoseResource(Subject application, Subject resource) {
        var reader = new DiagnosisReader(client.context().secrets());
        var id = new ApplicationId(application, requireNonNullElse(application.namespace(), ""), "");
        return reader.of(
                resources(client.getOnce("read " + application, id.route()), reader, tree -> tree.from(resource)));
    }

    private List<Diagnosis.UnhealthyResource> resources(JsonNode application, DiagnosisReader reader) {
        return resources(application, reader, ResourceTree::unhealthy);
    }

    private List<Diagnosis.UnhealthyResource> resources(
            JsonNode application, DiagnosisReader reader, Function<ResourceTree, List<ResourceTree.TreeNode>> pick) {
        Redaction.of(application.path("spec"), client.context().secrets(), Set.of());
        ApiRoute route = ApiRoute.to("applications", Json.text(application, "/metadata/name"))
                .with("appNamespace", Json.text(application, "/metadata/namespace"));
        Optional<ResourceTree> tree = reader.read(
                "Resources",
                () -> new ResourceTree(
                        new ApplicationState(application),
                        client.getOnce("read the resource tree", route.below("resource-tree"))));
        tree.stream()
                .flatMap(each -> each.deletedHooks().stream())
                .forEach(hook ->
                        reader.note(hook + " has been deleted, so its log cannot be read. To keep a failed hook, "
                                + "remove HookFailed from its argocd.argoproj.io/hook-delete-policy."));
        return Parallel.map(tree.map(pick).orElse(List.of()), each -> read(each, route, reader));
    }

    private Diagnosis.UnhealthyResource read(ResourceTree.TreeNode found, ApiRoute route, DiagnosisReader reader) {
        ResourceId id = ResourceId.of(found.node());
        Supplier<List<? extends JsonNode>> events = () -> Json.objects(client.getOnce(
                        "read events",
                        route.below("events")
                                .with("resourceNamespace", id.namespace())
                                .with("resourceName", id.name())
                                .with("resourceUID", Json.text(found.node(), "/uid")))
                .path("items"));
        return ResourceTree.isPod(found.node())
                ? reader.pod(
                        found.name(),
                        found.problem(),
                        events,
                        () -> pod(id, route),
                        container -> log(id, container, route))
                : reader.resource(found.name(), found.problem(), events);
    }

    private JsonNode pod(ResourceId id, ApiRoute route) {
        ApiRoute resource = route.below("resource")
                .with("namespace", id.namespace())
                .with("resourceName", id.name())
                .with("version", "v1")
                .with("kind", id.kind());
        return Json.parse(Json.text(client.getOnce("read Pod " + id.name(), resource), "/manifest"));
    }

    private String log(ResourceId pod, FailingContainer container, ApiRoute route) {
        ApiRoute logs = route.below("logs")
                .with("namespace", pod.namespace())
                .with("podName", pod.name())
                .with("container", container.name())
                .with("previous", container.previous())
                .with("tailLines", DiagnosisReader.MOST_LOG_LINES);
        List<ObjectNode> entries = client.log("read a log", logs);
        String text =
                entries.stream().map(entry -> Json.text(entry, "/content")).collect(joining("\n"));
        // Argo CD passes an error of Kubernetes on as a line that belongs to no Pod.
        if (!text.isBlank()
                && entries.stream()
                        .allMatch(entry -> Json.text(entry, "/podName").isEmpty())) {
            throw new Failure("Could not read a log: " + text, "");
        }
        return text;
    }

    /** The Applications at any depth below an object that are not healthy, or whose sync has not succeeded. */
    private List<JsonNode> unhealthyBelow(JsonNode top) {
        var others = new ArrayList<JsonNode>(Json.objects(
                client.getOnce("list applications", ApiRoute.to("applications")).path("items")));
        others.removeIf(other -> other.at("/metadata/uid").equals(top.at("/metadata/uid")));
        var below = new ArrayList<JsonNode>();
        Set<ResourceId> parents = top.at("/spec/generators").isArray()
                ? Set.of(id(ArgoCdCrds.APPLICATION_SET, Json.text(top, "/metadata/name"), top))
                : managed(top).collect(Collectors.toSet());
        while (!parents.isEmpty()) {
            Set<ResourceId> wanted = parents;
            List<JsonNode> level =
                    others.stream().filter(other -> isAmong(wanted, other)).toList();
            others.removeIf(other -> isAmong(wanted, other));
            below.addAll(level);
            parents = level.stream().flatMap(ApplicationDiagnoser::managed).collect(Collectors.toSet());
        }
        return below.stream()
                .map(ApplicationState::new)
                .filter(child -> hasFailed(child)
                        || child.health().equals("Progressing")
                        || child.operation().busy())
                .sorted(Comparator.comparing(child -> !hasFailed(child)))
                .limit(MOST_CHILDREN)
                .map(ApplicationState::application)
                .toList();
    }

    private static boolean hasFailed(ApplicationState state) {
        return state.health().equals("Degraded")
                || state.operation().failed()
                || state.operation().retrying();
    }

    private static boolean isAmong(Set<ResourceId> wanted, JsonNode application) {
        return wanted.contains(id(ArgoCdCrds.APPLICATION, Json.text(application, "/metadata/name"), application))
                || ApplicationSetState.parentOf(application)
                        .filter(set -> wanted.contains(id(ArgoCdCrds.APPLICATION_SET, set, application)))
                        .isPresent();
    }

    private static ResourceId id(String kind, String name, JsonNode inNamespaceOf) {
        return new ResourceId("argoproj.io", kind, Json.text(inNamespaceOf, "/metadata/namespace"), name);
    }

    private static Stream<ResourceId> managed(JsonNode application) {
        return new ApplicationState(application).managedApplicationsAndSets().map(ResourceId::of);
    }
}
