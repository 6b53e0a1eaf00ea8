package io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.diagnosis.DiagnosisReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks from an application's resource tree what may explain a failure. */
record ResourceTree(ApplicationState state, JsonNode tree) {
    /** The Pods of one workload mostly fail in the same way. */
    private static final int MOST_PODS = 2;

    /** Failed hooks come first, then degraded resources. Each is followed by what is unhealthy below it. */
    List<TreeNode> unhealthy() {
        Stream<TreeNode> hooks = unfinishedHooks()
                .flatMap(hook -> node(hook).stream()
                        .map(node -> new TreeNode(
                                node, OperationState.title(hook), ApiError.tidy(Json.text(hook, "/message")))));
        Stream<TreeNode> managed = state.resources()
                .filter(resource -> !resource.path("hook").asBoolean())
                .flatMap(resource -> node(resource).stream())
                .filter(ResourceTree::isUnhealthy)
                .sorted(Comparator.comparing(node -> !isDegraded(node)))
                .map(ResourceTree::byHealth);
        return Stream.concat(hooks, managed)
                .limit(DiagnosisReader.MOST_RESOURCES)
                .flatMap(top -> Stream.concat(Stream.of(top), unhealthyBelow(top.node())))
                .limit(DiagnosisReader.MOST_RESOURCES)
                .toList();
    }

    /** One resource if it is unhealthy, and what is unhealthy below it. */
    List<TreeNode> from(Subject resource) {
        return nodes().filter(node -> Json.text(node, "/kind").equals(resource.kind())
                        && Json.text(node, "/name").equals(resource.name())
                        && Json.text(node, "/namespace").equals(requireNonNullElse(resource.namespace(), "")))
                .flatMap(top -> Stream.concat(
                        Stream.of(top).filter(ResourceTree::isUnhealthy).map(ResourceTree::byHealth),
                        unhealthyBelow(top)))
                .toList();
    }

    /** The failed hooks that have been deleted, and their logs with them. */
    List<String> deletedHooks() {
        return unfinishedHooks()
                .filter(hook -> Json.text(hook, "/hookPhase").equals("Failed")
                        && node(hook).isEmpty())
                .filter(hook -> Json.text(hook, "/kind").matches("Job|Pod"))
                .map(ApplicationState::name)
                .toList();
    }

    private Stream<JsonNode> unfinishedHooks() {
        return Json.items(state.application().at("/status/operationState/syncResult/resources"))
                .filter(resource -> resource.has("hookType")
                        && Json.text(resource, "/hookPhase").matches("Failed|Error|Running"));
    }

    private Stream<TreeNode> unhealthyBelow(JsonNode top) {
        var seen = new HashSet<>(Set.of(Json.text(top, "/uid")));
        var below = new ArrayList<JsonNode>();
        for (List<JsonNode> level = List.of(top); !level.isEmpty(); below.addAll(level)) {
            Set<String> parents =
                    level.stream().map(node -> Json.text(node, "/uid")).collect(Collectors.toSet());
            level = nodes().filter(node -> Json.items(node.path("parentRefs"))
                            .anyMatch(parent -> parents.contains(Json.text(parent, "/uid"))))
                    .filter(node -> seen.add(Json.text(node, "/uid")))
                    .toList();
        }
        // A ReplicaSet that is only progressing says what its Deployment does.
        Stream<JsonNode> owners =
                below.stream().filter(node -> !isPod(node) && isDegraded(node)).limit(MOST_PODS);
        Stream<JsonNode> pods = below.stream()
                .filter(node -> isPod(node) && isUnhealthy(node))
                .sorted(Comparator.comparing(ResourceTree::isDegraded)
                        .thenComparing(node -> Json.text(node, "/createdAt"))
                        .reversed())
                .limit(MOST_PODS);
        return Stream.concat(owners, pods).map(ResourceTree::byHealth);
    }

    private Optional<JsonNode> node(JsonNode resource) {
        ResourceId id = ResourceId.of(resource);
        return nodes().filter(node -> Json.text(node, "/name").equals(id.name())
                        && ResourceId.of(node).equals(id))
                .findFirst();
    }

    /** A node without a uid stands for a resource that does not exist. */
    private Stream<JsonNode> nodes() {
        return Json.items(tree.path("nodes")).filter(node -> node.has("uid"));
    }

    private static TreeNode byHealth(JsonNode node) {
        return new TreeNode(node, ApplicationState.name(node), ApplicationState.describeHealth(node));
    }

    private static boolean isUnhealthy(JsonNode node) {
        return Json.text(node, "/health/status").matches("Degraded|Progressing|Unknown");
    }

    private static boolean isDegraded(JsonNode node) {
        return Json.text(node, "/health/status").equals("Degraded");
    }

    static boolean isPod(JsonNode node) {
        return Json.text(node, "/kind").equals("Pod")
                && Json.text(node, "/group").isEmpty();
    }

    /** A node, with the words in which the wait's own message would name it. */
    record TreeNode(JsonNode node, String name, String problem) {}
}
