package io.jenkins.plugins.gitopsapply.argocd.action;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** An application's live resources and their children, as Argo CD's controller last saw them. */
record ActionTree(ApplicationId id, List<JsonNode> nodes) {
    private static final int MOST_NAMED = 20;

    static ActionTree read(ApplicationId id, ArgoCdClient client) {
        JsonNode tree = client.findAgain(
                "read the resources of " + id.subject(), id.route().below("resource-tree"));
        // A resource that is in Git but not in the cluster has no uid.
        return new ActionTree(
                id,
                Json.items(tree.path("nodes")).filter(node -> node.has("uid")).toList());
    }

    /** The resources that a user's name stands for, of which there is at least one. */
    List<JsonNode> select(String wanted) {
        List<JsonNode> fitting =
                nodes.stream().filter(node -> fits(wanted, ResourceId.of(node))).toList();
        if (fitting.size() == 1 || (!fitting.isEmpty() && wanted.endsWith("*"))) {
            return fitting;
        }
        throw new Failure(new Explanation(
                id.subject()
                        + (fitting.isEmpty() ? " has no live resource " : " has more than one resource ")
                        + wanted
                        + (nodes.isEmpty() ? "." : ". It has:"),
                (fitting.isEmpty() ? nodes : fitting)
                        .stream()
                                .sorted(Comparator.comparing(node -> node.has("parentRefs")))
                                .limit(MOST_NAMED)
                                .map(node -> ResourceId.of(node).toString())
                                .toList(),
                nodes.isEmpty() ? "Sync it first." : "Name one of these in " + argument("resources") + ".",
                ErrorCode.INVALID_INPUT));
    }

    private static boolean fits(String wanted, ResourceId resource) {
        return Stream.of(resource, new ResourceId(resource.group(), resource.kind(), resource.namespace(), "*"))
                .flatMap(each -> Stream.of(each, each.in("")))
                .anyMatch(each -> each.toString().equals(wanted));
    }

    /** A missing node where the tree does not have it. */
    JsonNode node(ResourceId resource) {
        return nodes.stream()
                .filter(node -> ResourceId.of(node).equals(resource))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** The oldest comes first. */
    Stream<JsonNode> children(ResourceId parent) {
        String uid = Json.text(node(parent), "/uid");
        return nodes.stream()
                .filter(node -> Json.items(node.path("parentRefs"))
                        .anyMatch(reference -> Json.text(reference, "/uid").equals(uid)))
                .sorted(Comparator.comparing(node -> Json.text(node, "/createdAt")));
    }
}
