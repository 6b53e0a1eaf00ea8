package io.jenkins.plugins.gitopsapply.promote.edit;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether a file could reach a target's render. It reads kustomizations and Chart.yaml files, but no manifests. */
final class ReachableFiles {
    private static final List<String> PLUGIN_FIELDS = List.of("transformers", "generators", "validators");

    private final SourceFolder folder;
    private final RepositoryFiles files;
    private final Predicate<JsonNode> isInSnapshot;
    private final Set<String> visited = new HashSet<>();

    ReachableFiles(SourceFolder folder, Predicate<JsonNode> isInSnapshot) {
        this.folder = folder;
        this.files = folder.files();
        this.isInSnapshot = isInSnapshot;
    }

    /** A link, or a kustomization that cannot be read, could lead anywhere. */
    boolean mayContain(String file) {
        return RepositoryFiles.unlessRefused(() -> Optional.of(contain(file))).orElse(true);
    }

    private boolean contain(String file) {
        Optional<ApplicationSources> application = folder.source().application();
        if (application.filter(sources -> isValuesFile(sources, file)).isPresent()) {
            return true;
        }
        if (application.isPresent()) {
            LocatedValue rendered = application.get().rendered();
            if (!ApplicationSources.isGit(rendered) || !isInSnapshot.test(rendered.value())) {
                return false;
            }
            if (folder.hasRemoteChart()) {
                return isInChart(ApplicationSources.folderOf(rendered), file);
            }
        }
        return folder.overrideFiles().contains(file)
                || folder.setting("plugin").isSet()
                || folder.source()
                        .releaseChart()
                        .filter(chart -> isInChart(chart, file))
                        .isPresent()
                || folder.source().declared().stream()
                        .filter(any -> folder.source().releaseChart().isPresent())
                        .flatMap(release -> Json.items(release.at("/spec/chart/spec/valuesFiles")))
                        .anyMatch(entry -> names("", entry.asText(), file))
                || folder.kustomizeSetting("components").stream()
                        .anyMatch(entry -> leadsTo(folder.path(), entry.text(), file))
                || isInFolder(file);
    }

    private boolean isInFolder(String file) {
        return switch (folder.tool()) {
            case HELM -> isInChart(folder.path(), file);
            case KUSTOMIZE -> isInKustomization(folder.path(), file);
            case DIRECTORY ->
                folder.plainResources().stream()
                        .anyMatch(path -> path.equals(file)
                                || path.endsWith(".jsonnet")
                                || (folder.isFlux() && !path.matches(".*\\.ya?ml") && isInKustomization(path, file)));
        };
    }

    private boolean isValuesFile(ApplicationSources sources, String file) {
        return Stream.concat(
                        folder.setting("helm", "valueFiles").items().stream(),
                        folder.setting("helm", "fileParameters").items().stream()
                                .map(each -> each.at("path")))
                .flatMap(entry -> sources.valuesFile(sources.rendered(), entry.text()).stream())
                .anyMatch(values -> ApplicationSources.isGit(values.source())
                        && isInSnapshot.test(values.source().value())
                        && RepositoryPaths.matchesGlob(values.path(), "[^/]", file));
    }

    private boolean isInChart(String chart, String file) {
        if (!visited.add("chart " + chart)) {
            return false;
        }
        if (RepositoryPaths.contains(chart, file)) {
            // Other YAML files beside Chart.yaml, or in folders of their own, are the values of other targets.
            String path = file.substring(RepositoryPaths.join(chart, "").length());
            return folder.source().isOnlyFolder()
                    || !path.matches(
                            "(?!values\\.yaml$|templates/|charts/)(.*values.*|(envs?|environments)/.*)\\.ya?ml");
        }
        return files.document(RepositoryPaths.join(chart, RepositoryFiles.CHART)).stream()
                .flatMap(metadata -> metadata.at("dependencies").items().stream())
                .flatMap(dependency -> HelmValues.localDependency(chart, dependency).stream())
                .anyMatch(dependency -> isInChart(dependency, file));
    }

    private boolean isInKustomization(String path, String file) {
        Optional<LocatedValue> found = visited.add(path) ? files.kustomization(path) : Optional.empty();
        if (found.isEmpty()) {
            return false;
        }
        LocatedValue kustomization = found.get();
        return (RepositoryFiles.isKustomization(file)
                        && RepositoryPaths.parent(file).equals(path))
                || mentions(kustomization, path, file)
                || kustomization.at("helmCharts").items().stream()
                        .flatMap(chart -> HelmValues.inflatedChart(kustomization, path, chart).stream())
                        .anyMatch(chart -> isInChart(chart, file))
                || paths(kustomization, PLUGIN_FIELDS)
                        .flatMap(entry -> RepositoryPaths.resolve(path, entry).flatMap(files::search).stream())
                        .flatMap(config -> LocatedValue.documentsOf(config).stream())
                        .anyMatch(config -> mentions(config, path, file))
                || Stream.concat(
                                paths(kustomization, List.of("resources", "bases", "components")),
                                paths(kustomization, PLUGIN_FIELDS))
                        .anyMatch(entry -> leadsTo(path, entry, file));
    }

    private static Stream<String> paths(LocatedValue kustomization, List<String> fields) {
        return fields.stream()
                .flatMap(field -> kustomization.at(field).items().stream())
                .map(LocatedValue::text);
    }

    private boolean leadsTo(String base, String entry, String file) {
        return RepositoryPaths.resolve(base, entry)
                .filter(path -> isInKustomization(path, file))
                .isPresent();
    }

    /** Many fields name files, and a generator's may be written KEY=FILE. */
    private static boolean mentions(LocatedValue config, String base, String file) {
        return config.all()
                .map(LocatedValue::text)
                .anyMatch(text -> names(base, text, file) || names(base, text.substring(text.indexOf('=') + 1), file));
    }

    private static boolean names(String base, String path, String file) {
        return RepositoryPaths.resolve(base, path).equals(Optional.of(file));
    }
}
