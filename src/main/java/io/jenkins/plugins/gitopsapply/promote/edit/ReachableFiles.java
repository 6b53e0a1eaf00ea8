package io.jenkins.plugins.gitopsapply.promote.edit;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whether any of some files could reach a target's render. It reads kustomizations and Chart.yaml files, but no manifests. */
final class ReachableFiles {
    static final String REQUIREMENTS = "requirements.yaml";
    private static final List<String> PLUGIN_FIELDS = List.of("transformers", "generators", "validators");
    private static final String SCHEME = "[\\w+.-]+://";
    private static final Pattern OTHER_VALUES =
            Pattern.compile("(?!values\\.yaml$|templates/|charts/|crds/)(.*values.*|(envs?|environments)/.*)\\.ya?ml");

    private final SourceFolder folder;
    private final RepositoryFiles files;
    private final Predicate<JsonNode> isInSnapshot;
    private final Set<String> sought;
    private final boolean needsProof;
    private final Set<String> visited = new HashSet<>();

    /** @param needsProof whether a file counts unless it cannot be read, and not only where it is likely to be */
    ReachableFiles(SourceFolder folder, Predicate<JsonNode> isInSnapshot, Set<String> sought, boolean needsProof) {
        this.folder = folder;
        this.files = folder.files();
        this.isInSnapshot = isInSnapshot;
        this.sought = sought;
        this.needsProof = needsProof;
    }

    /** A link, or a kustomization that cannot be read, could lead anywhere. */
    boolean mayContainAny() {
        return RepositoryFiles.unlessRefused(() -> Optional.of(containAny())).orElse(true);
    }

    private boolean containAny() {
        Optional<ApplicationSources> application = folder.source().application();
        if (application.filter(this::hasValuesFile).isPresent()) {
            return true;
        }
        if (application.isPresent()) {
            LocatedValue rendered = application.get().rendered();
            if (!ApplicationSources.isGit(rendered) || !isInSnapshot.test(rendered.value())) {
                return false;
            }
            if (folder.hasRemoteChart()) {
                String chart = ApplicationSources.folderOf(rendered);
                return isInChart(chart)
                        || rendered.at("plugin").isSet()
                        || (needsProof && files.list(chart).stream().anyMatch(SourceFolder::isOverrideFile));
            }
        }
        return folder.overrideFiles().stream().anyMatch(sought::contains)
                || folder.setting("plugin").isSet()
                || folder.source().releaseChart().filter(this::isInChart).isPresent()
                || folder.source().declared().stream()
                        .filter(any -> folder.source().releaseChart().isPresent())
                        .flatMap(release -> Json.items(release.at("/spec/chart/spec/valuesFiles")))
                        .anyMatch(entry -> names("", entry.asText()))
                || folder.kustomizeSetting("components").stream()
                        .anyMatch(entry -> leadsTo(folder.path(), entry.text()))
                || folder.kustomizeSetting("patches").stream().anyMatch(patch -> mentions(patch, folder.path()))
                || isInFolder();
    }

    private boolean isInFolder() {
        return switch (folder.tool()) {
            case HELM -> isInChart(folder.path());
            case KUSTOMIZE -> isInKustomization(folder.path());
            case DIRECTORY ->
                folder.plainResources().stream()
                        .anyMatch(path -> sought.contains(path)
                                || path.endsWith(".jsonnet")
                                || (folder.isFlux() && !path.matches(".*\\.ya?ml") && isInKustomization(path)));
        };
    }

    private boolean hasValuesFile(ApplicationSources sources) {
        return Stream.concat(
                        folder.setting("helm", "valueFiles").items().stream(),
                        folder.setting("helm", "fileParameters").items().stream()
                                .map(each -> each.at("path")))
                .flatMap(entry -> localPaths(entry.text()))
                .flatMap(entry -> sources.valuesFile(sources.rendered(), entry).stream())
                .filter(values -> ApplicationSources.isGit(values.source())
                        && isInSnapshot.test(values.source().value()))
                .map(ApplicationSources.ValuesFile::path)
                .anyMatch(path -> sought.contains(path)
                        || (needsProof && path.contains("$"))
                        || (path.matches(".*[*?\\[{].*")
                                && sought.stream().anyMatch(file -> RepositoryPaths.matchesGlob(path, "[^/]", file))));
    }

    /** A Helm plugin may read any part of its URL as a file, as helm-secrets does in {@code secrets+age-import://KEY?FILE}. */
    private static Stream<String> localPaths(String entry) {
        return entry.matches("(?!https?:)" + SCHEME + ".*")
                ? Pattern.compile(SCHEME + "|[?!#]").splitAsStream(entry)
                : Stream.of(entry);
    }

    private boolean isInChart(String chart) {
        if (!visited.add("chart " + chart)) {
            return false;
        }
        // Other YAML files beside Chart.yaml, or in folders of their own, are likely the values of other targets. But a
        // template can read them too.
        int start = RepositoryPaths.join(chart, "").length();
        return sought.stream()
                        .anyMatch(file -> RepositoryPaths.contains(chart, file)
                                && (needsProof
                                        || folder.source().isOnlyFolder()
                                        || !OTHER_VALUES
                                                .matcher(file.substring(start))
                                                .matches()))
                || Stream.of(RepositoryFiles.CHART, REQUIREMENTS)
                        .flatMap(name -> files.document(RepositoryPaths.join(chart, name)).stream())
                        .flatMap(metadata -> metadata.at("dependencies").items().stream())
                        .flatMap(dependency -> HelmValues.localDependency(chart, dependency).stream())
                        .anyMatch(this::isInChart);
    }

    private boolean isInKustomization(String path) {
        Optional<LocatedValue> found = visited.add(path) ? files.kustomization(path) : Optional.empty();
        if (found.isEmpty()) {
            return false;
        }
        LocatedValue kustomization = found.get();
        return RepositoryFiles.KUSTOMIZATIONS.stream()
                        .anyMatch(name -> sought.contains(RepositoryPaths.join(path, name)))
                || mentions(kustomization, path)
                || kustomization.at("helmCharts").items().stream()
                        .flatMap(chart -> chartFolders(kustomization, path, chart))
                        .anyMatch(this::isInChart)
                || (needsProof && mayReadAnything(kustomization, path))
                || paths(kustomization, PLUGIN_FIELDS)
                        .flatMap(entry -> pluginConfigs(path, entry).stream())
                        .anyMatch(config -> mentions(config, path))
                || Stream.concat(
                                paths(kustomization, List.of("resources", "bases", "components")),
                                paths(kustomization, PLUGIN_FIELDS))
                        .anyMatch(entry -> leadsTo(path, entry));
    }

    /** Kustomize looks for a chart that has a repository and a version in a folder of that version. */
    private static Stream<String> chartFolders(LocatedValue kustomization, String path, LocatedValue chart) {
        return HelmValues.inflatedChart(kustomization, path, chart).stream()
                .flatMap(plain -> Stream.of(
                        plain,
                        plain + "-" + chart.at("version").text() + "/"
                                + chart.at("name").text()));
    }

    /** Only a built-in plugin that is configured in a file is known to read no more than the files that it names. */
    private boolean mayReadAnything(LocatedValue kustomization, String path) {
        return kustomization.at("helmChartInflationGenerator").isSet()
                || paths(kustomization, PLUGIN_FIELDS)
                        .map(entry -> pluginConfigs(path, entry))
                        .anyMatch(configs -> configs.isEmpty()
                                || configs.stream()
                                        .filter(LocatedValue::isSet)
                                        .anyMatch(config -> !config.at("apiVersion")
                                                        .text()
                                                        .equals("builtin")
                                                || config.at("kind").text().startsWith("Helm")));
    }

    private List<LocatedValue> pluginConfigs(String base, String entry) {
        return RepositoryPaths.resolve(base, entry)
                .flatMap(files::search)
                .map(LocatedValue::documentsOf)
                .orElse(List.of());
    }

    /** Kustomize reads its fields' names in any letter case. */
    private static Stream<String> paths(LocatedValue kustomization, List<String> fields) {
        return Json.keys(kustomization.value()).stream()
                .filter(key -> fields.contains(key.toLowerCase(Locale.ROOT)))
                .flatMap(key -> kustomization.at(key).items().stream())
                .map(LocatedValue::text);
    }

    private boolean leadsTo(String base, String entry) {
        return RepositoryPaths.resolve(base, entry)
                .filter(this::isInKustomization)
                .isPresent();
    }

    /** Many fields name files, and a generator's may be written KEY=FILE. */
    private boolean mentions(LocatedValue config, String base) {
        return config.all()
                .map(LocatedValue::text)
                .anyMatch(text -> names(base, text) || names(base, text.substring(text.indexOf('=') + 1)));
    }

    private boolean names(String base, String path) {
        return RepositoryPaths.resolve(base, path).filter(sought::contains).isPresent();
    }
}
