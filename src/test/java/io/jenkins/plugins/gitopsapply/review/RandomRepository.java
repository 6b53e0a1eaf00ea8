package io.jenkins.plugins.gitopsapply.review;

import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A config repository of a random shape. Each file that holds data has a word of its own, which shows in the manifests of
 * every application that reads it.
 */
final class RandomRepository {
    private static final int BASES = 3;

    private final Samples random;
    private final ReviewedRepository repository;
    private final Map<String, String> files = new TreeMap<>();
    private final Map<String, String> words = new TreeMap<>();
    private final List<String> sources = new ArrayList<>();

    RandomRepository(Samples random, ReviewedRepository repository) {
        this.random = random;
        this.repository = repository;
        for (int i = 0; i < BASES; i++) {
            kustomization("bases/" + i, i == 0 ? "" : ", ../" + random.below(i));
            data("shared/map" + i + ".yaml", Manifests.configMap("NAME", "WORD"));
            data("shared/values" + i + ".yaml", "NAME: WORD\n");
        }
        chart("library", "");
        for (int i = 0; i < 2; i++) {
            overlay("overlays/" + i);
            directory("plain/" + i);
            helm("charts/" + i, i == 0);
        }
        data("shared/text.libsonnet", "'WORD'");
        files.put(
                "jsonnet/main.jsonnet",
                "{apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'j'}, data: {value: import '../shared/text.libsonnet'}}");
        sources.add("source: {" + repository.source("jsonnet") + "}");
    }

    private void data(String path, String text) {
        words.put(path, "word" + words.size() + "end");
        files.put(path, text.replace("NAME", "name" + words.size()).replace("WORD", words.getOrDefault(path, "")));
    }

    private void kustomization(String folder, String moreResources) {
        data(folder + "/map.yaml", Manifests.configMap("NAME", "WORD"));
        data(folder + "/unused.yaml", Manifests.configMap("NAME", "WORD"));
        data(folder + "/files/settings.txt", "WORD");
        data(folder + "/patch.yaml", "- {op: add, path: /data/NAME, value: WORD}");
        files.put(folder + "/linked.txt", ReviewedRepository.LINK + "files/settings.txt");
        files.put(
                folder + "/" + random.pick("kustomization.yaml", "kustomization.yml", "Kustomization"),
                "resources: [" + random.pick("map.yaml", "./map.yaml") + moreResources + "]\n"
                        + "configMapGenerator: [{name: made" + words.size() + ", files: ["
                        + random.pick("files/settings.txt", "key=files/settings.txt", "linked.txt") + "]}]\n"
                        + random.pick("", "patches: [{path: patch.yaml, target: {kind: ConfigMap}}]\n"));
    }

    private void overlay(String folder) {
        String base = "../../bases/" + random.below(BASES);
        boolean linked = random.oneIn(3);
        if (linked) {
            files.put(folder + "/base", ReviewedRepository.LINK + base);
        }
        kustomization(folder, ", " + (linked ? "base" : base));
        data(folder + "/extra.yaml", "- {op: add, path: /data/NAME, value: WORD}");
        sources.add("source: {" + repository.source(folder)
                + random.pick("", ", kustomize: {patches: [{path: extra.yaml, target: {kind: ConfigMap}}]}") + "}");
    }

    private void directory(String folder) {
        data(folder + "/map.yaml", Manifests.configMap("NAME", "WORD"));
        data(folder + "/deep/map.yml", Manifests.configMap("NAME", "WORD"));
        files.put(
                folder + "/shared.yaml", ReviewedRepository.LINK + "../../shared/map" + random.below(BASES) + ".yaml");
        sources.add("source: {" + repository.source(folder)
                + random.pick("", ", directory: {recurse: true}", ", directory: {recurse: true, exclude: 'deep/*'}")
                + "}");
    }

    private void chart(String folder, String dependencies) {
        files.put(
                folder + "/Chart.yaml",
                "{apiVersion: v2, name: " + folder.replace('/', '-') + ", version: 1.0.0, dependencies: ["
                        + dependencies + "]}");
        data(folder + "/values.yaml", "NAME: WORD\n");
        data(folder + "/values-read.yaml", "WORD");
        data(folder + "/templates/map.yaml", """
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: NAME
                data:
                  own: WORD
                  values: {{ toJson .Values | quote }}
                  file: {{ .Files.Get "values-read.yaml" | quote }}
                """);
    }

    private void helm(String folder, boolean withReference) {
        chart(folder, withReference ? "" : "{name: library, version: 1.0.0, repository: 'file://../../library'}");
        String values = "shared/values" + random.below(BASES) + ".yaml";
        files.put("links/" + folder, ReviewedRepository.LINK + "../../shared");
        String path = random.pick(values, values.replace("shared", "links/" + folder));
        if (withReference) {
            sources.add(
                    "sources: [{%s, helm: {valueFiles: [$config/%s]}}, {repoURL: '%s', targetRevision: main, ref: config}]"
                            .formatted(repository.source(folder), path, repository.url()));
        } else {
            files.put(
                    folder + "/.argocd-source.yaml",
                    "helm: {valueFiles: [" + random.pick("/", "../../") + path + "]}\n");
            sources.add("source: {" + repository.source(folder) + "}");
        }
    }

    Map<String, String> files() {
        return Map.copyOf(files);
    }

    /** By the path of the file. */
    Map<String, String> words() {
        return Map.copyOf(words);
    }

    /** Those of each application, as the inside of a flow mapping. */
    List<String> sources() {
        return List.copyOf(sources);
    }

    /** A file or two that are edited, deleted or added. */
    Map<String, String> change() {
        var change = new TreeMap<String, String>();
        for (int count = 1 + random.below(2); count > 0; count--) {
            String path = random.pick(List.copyOf(files.keySet()));
            switch (random.below(3)) {
                case 0 -> change.put(path, "");
                case 1 ->
                    change.put(
                            RepositoryPaths.join(
                                    RepositoryPaths.parent(path),
                                    random.pick("added.yaml", "kustomization.yaml", "Chart.yaml")),
                            Manifests.configMap("added", "1"));
                default -> change.put(path, files.getOrDefault(path, "").replace("word", "other"));
            }
        }
        return change;
    }
}
