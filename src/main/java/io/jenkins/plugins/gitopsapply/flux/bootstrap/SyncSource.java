package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.SyncSettings;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.InstalledObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.KustomizeController;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Where a Flux syncs from. A part that is unknown is empty. */
@Restricted(NoExternalUse.class)
public record SyncSource(String namespace, String url, String branch, Optional<String> path) {
    static SyncSource of(JsonNode source, JsonNode root) {
        return new SyncSource(
                Json.text(root, "/metadata/namespace"),
                Json.text(source, "/spec/url"),
                Json.text(source, "/spec/ref/branch"),
                root.isMissingNode()
                        ? Optional.empty()
                        : Optional.of(SyncSettings.clean(Json.text(root, "/spec/path"))));
    }

    /**
     * Bootstrap names its sync objects after the namespace. A running Flux that has none of that name was set up some
     * other way, and then every Kustomization counts that no other one has applied.
     *
     * @param searched the namespace in which to look for those; null for all
     */
    static List<SyncSource> live(InstalledObjects flux, @Nullable String searched) {
        LiveCluster cluster = flux.live();
        String namespace = flux.namespace();
        JsonNode source = cluster.get(FluxResources.SOURCES.in(namespace), namespace);
        JsonNode root = cluster.get(FluxResources.KUSTOMIZATIONS.in(namespace), namespace);
        if (!root.isMissingNode()) {
            return List.of(source.isMissingNode() ? followed(cluster, root) : of(source, root));
        }
        List<ObjectNode> all =
                flux.controllers().isEmpty() ? List.of() : cluster.list(FluxResources.KUSTOMIZATIONS.in(searched), "");
        Stream<SyncSource> others = all.stream()
                // One with a kubeConfig says what another cluster syncs.
                .filter(each -> !each.path("spec").has("kubeConfig") && !isChild(each, all))
                .map(each -> followed(cluster, each));
        return Stream.concat(Stream.of(of(source, root)), others).toList();
    }

    private static boolean isChild(JsonNode kustomization, List<ObjectNode> all) {
        Optional<Subject> applier = KustomizeController.applier(kustomization);
        return all.stream()
                .filter(other -> !other.equals(kustomization))
                .anyMatch(other ->
                        applier.equals(Optional.of(FluxResources.subject(FluxResources.KUSTOMIZATION, other))));
    }

    private static SyncSource followed(LiveCluster cluster, JsonNode root) {
        JsonNode reference = root.at("/spec/sourceRef");
        var source = new Subject(
                Json.text(reference, "/kind"),
                Json.text(reference, "/name"),
                reference.path("namespace").asText(Json.text(root, "/metadata/namespace")));
        if (source.kind().equals(FluxResources.SOURCE)) {
            return of(cluster.get(FluxResources.SOURCES.in(source.namespace()), source.name()), root);
        }
        return new SyncSource(Json.text(root, "/metadata/namespace"), source.toString(), "", Optional.empty());
    }

    /** Of every bootstrap in the cluster, each of which names its sync objects after its namespace. */
    static List<SyncSource> bootstrapped(LiveCluster cluster) {
        List<ObjectNode> sources = cluster.list(FluxResources.SOURCES, "");
        return cluster.list(FluxResources.KUSTOMIZATIONS, "").stream()
                .filter(root -> FluxResources.name(root).equals(Json.text(root, "/metadata/namespace")))
                .flatMap(root -> sources.stream()
                        .filter(source -> FluxResources.subject("", source).equals(FluxResources.subject("", root)))
                        .map(source -> of(source, root)))
                .toList();
    }

    boolean isKnown() {
        return !url.isEmpty() || path.isPresent();
    }

    List<String> differences(SyncSource wanted) {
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
        return GitUrl.repositoryOf(one).equals(GitUrl.repositoryOf(other));
    }
}
