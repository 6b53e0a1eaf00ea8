package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.model.Declaration.Declarer;
import io.jenkins.plugins.gitopsapply.lab.ChartRepository;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects of one sequence, who declares each, and what the lab holds of them. */
final class ModelState implements AutoCloseable {
    private final ChartRepository charts = new ChartRepository("");
    private final Workload parent = new Workload();
    private final String owners = Lab.unique("team");
    private final Map<Declarer, ModelResource> sets = new EnumMap<>(Map.of(
            Declarer.DELETING_SET, ModelResource.of("ApplicationSet", "deleting"),
            Declarer.KEEPING_SET, ModelResource.keepingSet()));
    private final List<ModelResource> applications = Stream.of("web", "shop", "pay")
            .map(stem -> ModelResource.of("Application", stem))
            .toList();
    private final Map<ModelObject, Declaration> declared = new LinkedHashMap<>();
    private Map<ModelObject, String> folder = Map.of();

    ModelState() {
        Stream.of(
                        sets.values(),
                        applications,
                        List.of(
                                ModelResource.of("AppProject", "project"),
                                ModelSecret.managedCluster(),
                                ModelSecret.openRepository(),
                                ModelSecret.repositoryWithPassword(charts.newUrl()),
                                ModelSecret.credentialTemplate(),
                                ModelConfigMapEntry.certificate(),
                                ModelConfigMapEntry.hostKey(),
                                ModelConfigMapEntry.gpgKey()))
                .flatMap(Collection::stream)
                .forEach(object -> declared.put(object, new Declaration(Declarer.NOBODY, 0, 0)));
        Cluster.create("applications", "argocd", parent.manifest("", "main", "project: default"));
    }

    List<ModelObject> all() {
        return List.copyOf(declared.keySet());
    }

    Declaration declaration(ModelObject object) {
        return requireNonNull(declared.get(object));
    }

    void declare(ModelObject object, Declaration declaration) {
        declared.put(object, declaration);
    }

    /** Running the result puts the declarations back as they are now. */
    Runnable checkpoint() {
        var saved = new LinkedHashMap<>(declared);
        return () -> declared.putAll(saved);
    }

    Optional<ModelObject> set(Declarer declarer) {
        return Optional.ofNullable(sets.get(declarer));
    }

    List<ModelObject> declaredBy(Declarer declarer) {
        return all().stream()
                .filter(object -> declaration(object).declarer() == declarer)
                .toList();
    }

    List<ModelObject> children(ModelObject set) {
        return all().stream()
                .filter(child -> set(declaration(child).declarer()).equals(Optional.of(set)))
                .toList();
    }

    boolean isInParentsFolder(ModelObject object) {
        return folder.containsKey(object);
    }

    String name(Declarer owner) {
        return owners + "-" + owner;
    }

    String manifest(ModelObject object) {
        return object.manifest(declaration(object), children(object));
    }

    /** An empty input is refused, so each owner also has a project that never changes. */
    String manifests(Declarer owner) {
        return Stream.concat(
                        Stream.of(Manifests.project(anchor(owner), "")),
                        declaredBy(owner).stream().map(this::manifest))
                .collect(joining("\n---\n"));
    }

    private String anchor(Declarer owner) {
        return owners + "-" + Declarer.OWNERS.indexOf(owner);
    }

    Map<ModelObject, StoredObject> read() {
        return all().stream().collect(Collectors.toMap(object -> object, ModelObject::read));
    }

    /** Commits what the parent holds, and has it sync that, without pruning. */
    void syncParent() {
        Map<ModelObject, String> wanted = declaredBy(Declarer.PARENT).stream()
                .filter(object -> object.read().set().isEmpty())
                .collect(Collectors.toMap(object -> object, this::manifest));
        if (wanted.equals(folder)) {
            return;
        }
        folder = wanted;
        String commit = parent.commit("children.yaml", String.join("---\n", wanted.values()));
        String route = "applications/" + parent.name();
        ManifestRun.asAdmin("POST", route + "/sync", "{}");
        Lab.await("the parent has not synced", () -> {
            JsonNode status =
                    ManifestRun.asAdmin("GET", route + "?refresh=normal", null).path("status");
            return Json.text(status, "/operationState/phase").equals("Succeeded")
                    && Json.text(status, "/sync/revision").equals(commit)
                    && ManifestRun.asAdmin("GET", "applications?name=" + parent.name(), null)
                            .at("/items/0/status/sync")
                            .equals(status.path("sync"));
        });
    }

    /** Waits until the controllers have done all that follows from the last writes. */
    void settle() {
        Lab.await(
                "the controllers are still at work",
                () -> sets.values().stream().allMatch(this::hasGenerated)
                        && applications.stream()
                                .noneMatch(application -> application.read().terminating())
                        && applications.stream().allMatch(ModelResource::isListedAsItIs));
    }

    private boolean hasGenerated(ModelResource set) {
        JsonNode live = set.object();
        List<String> elements = live.at("/spec/generators").findValuesAsText("id");
        boolean keeps = live.at("/spec/syncPolicy").has("applicationsSync");
        return !live.path("metadata").has("deletionTimestamp")
                && applications.stream().allMatch(application -> {
                    JsonNode child = application.object();
                    boolean owned =
                            Json.text(child, "/metadata/ownerReferences/0/name").equals(set.name);
                    return elements.contains(application.name)
                            ? owned && child.at("/spec/info").equals(live.at("/spec/template/spec/info"))
                            : !owned || keeps;
                });
    }

    @Override
    public void close() throws IOException {
        Cluster.delete("applications", "argocd", parent.name());
        all().forEach(ModelObject::deleteByHand);
        Declarer.OWNERS.forEach(owner -> Cluster.delete("appprojects", "argocd", anchor(owner)));
        charts.close();
    }
}
