package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the one chart version that a target pins in Git. */
final class ChartVersions {
    private static final KeyPath RELEASE_CHART = KeyPath.of("spec", "chart", "spec");
    private static final Pattern EXACT = Pattern.compile("v?\\d+\\.\\d+\\.\\d+([-+][\\w.+-]+)?");
    /** In the order in which Helm writes them to work out the digest of Chart.lock. */
    private static final List<String> DEPENDENCY_FIELDS =
            List.of("name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias");

    private final SourceFolder folder;
    private final String version;
    private final List<ChartPin> pins = new ArrayList<>();

    /** @param rewrite the edits for it; it refuses where they would have no effect */
    private record ChartPin(String chart, LocatedValue place, Supplier<List<LocatedValue.Rewrite>> rewrite) {}

    ChartVersions(SourceFolder folder, String version) {
        this.folder = folder;
        this.version = version;
        if (version.isBlank() || version.equals("null") || !version.equals(version.strip())) {
            throw Failure.invalid(
                    argument("chartVersion") + " \"" + version + "\" is not a version.",
                    "Write it like 1.4.0, and check any variable in it.");
        }
    }

    List<LocatedValue.Rewrite> rewrite() {
        if (folder.hasRemoteChart()) {
            throw Failure.invalid(
                    "The chart's version is " + folder.setting("targetRevision").place()
                            + ", which is not in its own source.",
                    "Promote the parent application or the folder that holds the Application's manifest.");
        }
        if (folder.tool() == SourceFolder.RenderTool.HELM) {
            folder.files()
                    .document(RepositoryPaths.join(folder.path(), RepositoryFiles.CHART))
                    .filter(any -> folder.source().declared().isEmpty())
                    .ifPresent(this::addDependencies);
        } else {
            var manifests = new TargetManifests(folder);
            manifests.objects().forEach(this::addObject);
            if (folder.source().declared().isEmpty()) {
                manifests.kustomizations().forEach(this::addInflated);
            }
        }
        if (pins.isEmpty()) {
            throw Failure.invalid(
                    RepositoryPaths.describe(folder.path())
                            + " pins no version of a chart from a Helm or OCI repository.",
                    argument("chartVersion") + " edits a HelmRelease's spec.chart, a dependency in Chart.yaml, a"
                            + " kustomization's helmCharts or an Application. For anything else, use " + argument("set")
                            + ".");
        }
        if (pins.stream().map(ChartPin::chart).distinct().count() > 1) {
            throw Failure.invalid(
                    argument("chartVersion") + " is ambiguous. It could be for "
                            + pins.stream()
                                    .map(pin -> pin.chart() + " (" + pin.place().place() + ")")
                                    .collect(joining(" or "))
                            + ".",
                    "Name the file and key with " + argument("set") + ".");
        }
        return pins.stream().flatMap(pin -> pin.rewrite().get().stream()).toList();
    }

    private void addObject(ManifestObject object) {
        if (object.kind().equals(ManifestObject.HELM_RELEASE)) {
            JsonNode chart = object.merged(RELEASE_CHART);
            // Flux ignores the version of a chart from Git or a bucket.
            if (Json.text(chart, "/sourceRef/kind").equals("HelmRepository")) {
                add(Json.text(chart, "/chart"), object, RELEASE_CHART.then("version"));
            }
        } else if (object.kind().equals(ArgoCdCrds.APPLICATION)) {
            LocatedValue spec = LocatedValue.ofObject(object.kind(), object.merged(KeyPath.ROOT))
                    .at("spec");
            for (LocatedValue source : spec.at("sources").items().isEmpty()
                    ? List.of(spec.at("source"))
                    : spec.at("sources").items()) {
                if (source.isSet() && !ApplicationSources.isGit(source)) {
                    String chart = source.at("chart").isSet()
                            ? source.at("chart").text()
                            : RepositoryPaths.name(source.at("repoURL").text());
                    add(chart, object, source.path().then("targetRevision"));
                }
            }
        }
    }

    private void add(String chart, ManifestObject object, KeyPath path) {
        pins.add(new ChartPin(chart, object.manifest().at(path), () -> {
            // A JSON patch that sets this very value is edited in place.
            LocatedValue last = object.lastSet(path);
            LocatedValue value = last.isIn(folder.path())
                    ? last
                    : object.ownDocument(folder.path())
                            .filter(own -> !path.steps().contains("sources")
                                    || own.at(path).isSet())
                            .orElseThrow(() -> ManifestObject.shared(object.manifest(), folder.path()))
                            .at(path);
            object.requireNotPatched(value, "chart version");
            return List.of(value.becomes(version));
        }));
    }

    private void addInflated(LocatedValue kustomization) {
        for (LocatedValue chart : kustomization.at("helmCharts").items()) {
            if (chart.at("repo").isSet()) {
                pins.add(new ChartPin(chart.at("name").text(), chart, () -> {
                    if (!chart.isIn(folder.path())) {
                        throw ManifestObject.shared(chart, folder.path());
                    }
                    return List.of(chart.at("version").becomes(version));
                }));
            }
        }
    }

    private void addDependencies(LocatedValue metadata) {
        for (LocatedValue dependency : metadata.at("dependencies").items()) {
            String repository = dependency.at("repository").text();
            String name = dependency.at("name").text();
            if (!repository.isEmpty() && !repository.startsWith("file://")) {
                pins.add(new ChartPin(name + " of " + repository.replaceFirst("//[^/]*@", "//"), dependency, () -> {
                    LocatedValue.Rewrite rewrite = dependency.at("version").becomes(version);
                    if (rewrite.target().text().equals(version)) {
                        return List.of(rewrite);
                    }
                    requireNotVendored(name);
                    return Stream.concat(Stream.of(rewrite), lock(metadata, dependency).stream())
                            .toList();
                }));
            }
        }
    }

    /** Argo CD downloads dependencies only where one is missing from charts/. */
    private void requireNotVendored(String name) {
        String charts = RepositoryPaths.join(folder.path(), "charts");
        List<String> copies = folder.files().list(charts).stream()
                .filter(file -> file.matches(Pattern.quote(name) + "(-v?\\d.*\\.tgz)?"))
                .toList();
        if (!copies.isEmpty() && !copies.contains(name + "-" + version + ".tgz")) {
            throw Failure.invalid(
                    "The new chart version would have no effect, because " + charts + "/" + copies.get(0)
                            + " is used in its place.",
                    "Remove that copy from Git, so that the dependency is downloaded.");
        }
    }

    /** Helm refuses to download dependencies where Chart.lock does not fit Chart.yaml. */
    private List<LocatedValue.Rewrite> lock(LocatedValue metadata, LocatedValue changed) {
        Optional<LocatedValue> found =
                folder.files().document(RepositoryPaths.join(folder.path(), RepositoryFiles.CHART_LOCK));
        if (found.isEmpty()) {
            return List.of();
        }
        LocatedValue lock = found.get();
        if (!EXACT.matcher(version).matches()
                || !digest(metadata, lock, LocatedValue.MISSING)
                        .equals(lock.at("digest").text())) {
            throw Failure.invalid(
                    lock.at("digest").place()
                            + ": this lock file can be updated only for an exact version, and only if it fits Chart.yaml now.",
                    "Pass a version like 1.4.0, run `helm dependency update` and commit the result, or remove the lock file.");
        }
        return Stream.concat(
                        lock.at("dependencies").items().stream()
                                .filter(dependency -> isSameChart(dependency, changed))
                                .map(dependency -> dependency.at("version").becomes(version)),
                        Stream.of(lock.at("digest").becomes(digest(metadata, lock, changed))))
                .toList();
    }

    private static boolean isSameChart(LocatedValue one, LocatedValue other) {
        return Stream.of("name", "repository")
                .allMatch(key -> one.at(key).text().equals(other.at(key).text()));
    }

    /** @param changed the dependency that gets the new version, which may be missing */
    private String digest(LocatedValue metadata, LocatedValue lock, LocatedValue changed) {
        ArrayNode lists = Json.array();
        for (LocatedValue file : List.of(metadata, lock)) {
            ArrayNode list = lists.addArray();
            for (LocatedValue dependency : file.at("dependencies").items()) {
                ObjectNode written = list.addObject();
                for (String field : DEPENDENCY_FIELDS) {
                    JsonNode value = dependency.at(field).value();
                    if (field.equals("version") && isSameChart(dependency, changed)) {
                        written.put(field, version);
                    } else if (field.equals("repository")) {
                        written.put(field, dependency.at(field).text());
                    } else if (!value.isEmpty() || !dependency.at(field).text().matches("|false")) {
                        written.set(field, Json.sorted(value));
                    }
                }
            }
        }
        // Go escapes these three in JSON.
        String json = Json.write(lists)
                .replace("<", "\\u003c")
                .replace(">", "\\u003e")
                .replace("&", "\\u0026");
        return "sha256:" + Digest.sha256(json.getBytes(UTF_8));
    }
}
