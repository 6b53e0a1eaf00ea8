package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where a Flux syncs from. A part that is unknown is empty. */
record Origin(String namespace, String url, String branch, Optional<String> path) {
    static Origin of(JsonNode source, JsonNode root) {
        return new Origin(
                Json.text(root, "/metadata/namespace"),
                Json.text(source, "/spec/url"),
                Json.text(source, "/spec/ref/branch"),
                root.isMissingNode() ? Optional.empty() : Optional.of(Sync.clean(Json.text(root, "/spec/path"))));
    }

    static Origin live(LiveCluster cluster, String namespace) {
        return of(
                cluster.get(Kinds.SOURCES.in(namespace), namespace),
                cluster.get(Kinds.KUSTOMIZATIONS.in(namespace), namespace));
    }

    /** Of every bootstrap in the cluster, each of which names its sync objects after its namespace. */
    static List<Origin> bootstrapped(LiveCluster cluster) {
        List<ObjectNode> sources = cluster.list(Kinds.SOURCES, "");
        return cluster.list(Kinds.KUSTOMIZATIONS, "").stream()
                .filter(root -> Kinds.name(root).equals(Json.text(root, "/metadata/namespace")))
                .flatMap(root -> sources.stream()
                        .filter(source -> Kinds.subject("", source).equals(Kinds.subject("", root)))
                        .map(source -> of(source, root)))
                .toList();
    }

    List<String> differences(Origin wanted) {
        var differences = new ArrayList<String>();
        if (!url.isEmpty() && !sameRepository(url, wanted.url)) {
            differences.add("from " + url + ", not " + wanted.url);
        }
        if (!branch.isEmpty() && !wanted.branch.isEmpty() && !branch.equals(wanted.branch)) {
            differences.add("the branch " + branch + ", not " + wanted.branch);
        }
        if (path.isPresent() && !path.equals(wanted.path)) {
            differences.add("the path ./" + path.get() + ", not ./" + wanted.path.orElse(""));
        }
        return differences;
    }

    static boolean sameRepository(String one, String other) {
        try {
            return GitUrl.parse("url", one).sameRepository(GitUrl.parse("url", other));
        } catch (Failure e) {
            return one.equals(other);
        }
    }
}
