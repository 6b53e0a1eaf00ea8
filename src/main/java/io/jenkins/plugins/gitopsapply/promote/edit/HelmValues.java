package io.jenkins.plugins.gitopsapply.promote.edit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.ValueLayer;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The values of one Helm release, as layers from the weakest to the strongest, and the one that edits go to. */
final class HelmValues {
    private static final String DEFAULTS = "values.yaml";
    private static final int DEEPEST_DEPENDENCY = 4;
    private static final KeyPath RELEASE_VALUES = KeyPath.of("spec", "values");
    private static final Pattern PARAMETER_STEP = Pattern.compile("(?:\\\\.|[^.\\[\\]\\\\])++");

    private final List<ValueLayer> layers = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();
    private Supplier<LocatedValue> written;

    private HelmValues(Supplier<LocatedValue> written) {
        this.written = written;
    }

    private static HelmValues withoutFile(String folder) {
        return new HelmValues(() -> {
            throw Failure.invalid(
                    RepositoryPaths.describe(folder) + " has no values file of this target.",
                    "Add a values file there, and list it in the Application's helm.valueFiles.");
        });
    }

    /** A file that no chart is known for. */
    static HelmValues ofFile(LocatedValue document) {
        var values = new HelmValues(() -> document);
        values.layers.add(ValueLayer.of(document));
        return values;
    }

    /** Those of an Application, or of a folder that holds a chart. */
    static HelmValues ofChart(SourceFolder folder, Function<JsonNode, Optional<RepositoryFiles>> otherSources) {
        HelmValues values = withoutFile(folder.path());
        Optional<ApplicationSources> application = folder.source().application();
        if (folder.hasRemoteChart()) {
            LocatedValue chart = application.orElseThrow().rendered();
            Optional.of(chart)
                    .filter(ApplicationSources::isGit)
                    .flatMap(source -> otherSources.apply(source.value()))
                    .ifPresentOrElse(
                            files -> values.layers.addAll(defaults(files, ApplicationSources.folderOf(chart), 0)),
                            () -> values.unread.add(remoteChart(chart.place())));
        } else {
            values.layers.addAll(defaults(folder.files(), folder.path(), 0));
            folder.files()
                    .document(RepositoryPaths.join(folder.path(), DEFAULTS))
                    .ifPresent(own -> values.written = () -> own);
        }
        application.ifPresent(sources -> folder.setting("helm", "valueFiles")
                .items()
                .forEach(entry -> values.addFiles(folder, sources, entry, otherSources)));
        LocatedValue object = folder.setting("helm", "valuesObject");
        (object.isSet() ? List.of(object) : folder.setting("helm", "values").embedded())
                .forEach(inline -> values.layers.add(ValueLayer.of(inline)));
        folder.setting("helm", "parameters")
                .items()
                .forEach(each -> values.addParameter(each.at("name"), each.at("value")));
        folder.setting("helm", "fileParameters")
                .items()
                .forEach(each -> values.addParameter(each.at("name"), each.at("path")));
        return values;
    }

    private static String remoteChart(String place) {
        return "The chart of " + place + " is not read, so its default values are unknown.";
    }

    private void addFiles(
            SourceFolder folder,
            ApplicationSources sources,
            LocatedValue entry,
            Function<JsonNode, Optional<RepositoryFiles>> otherSources) {
        Optional<ApplicationSources.ValuesFile> file = sources.valuesFile(sources.rendered(), entry.text())
                .filter(each -> ApplicationSources.isGit(each.source()));
        boolean own = file.isPresent() && sources.isEdited(file.get().source().value());
        Optional<RepositoryFiles> files = own
                ? Optional.of(folder.files())
                : file.flatMap(each -> otherSources.apply(each.source().value()));
        if (file.isEmpty() || files.isEmpty()) {
            unread.add("The values file of " + entry.place() + " is not read.");
            return;
        }
        String pattern = file.get().path();
        String fixed = pattern.replaceFirst("[*?\\[].*", "");
        List<String> paths = fixed.equals(pattern)
                ? List.of(pattern)
                : files.get().walk(RepositoryPaths.parent(fixed)).stream()
                        .filter(path -> RepositoryPaths.matchesGlob(pattern, "[^/]", path))
                        .toList();
        files.get().prefetch(paths);
        for (String path : paths) {
            Optional<YamlFile> yaml = files.get().yaml(path);
            for (LocatedValue document : yaml.map(LocatedValue::documentsOf).orElse(List.of())) {
                layers.add(ValueLayer.of(document));
                written = own ? () -> document : written;
            }
            if (yaml.isEmpty()
                    && own
                    && !folder.setting("helm", "ignoreMissingValueFiles")
                            .value()
                            .asBoolean()) {
                written = () -> {
                    throw Failure.invalid(
                            path + ", the last values file (" + entry.place() + "), does not exist.",
                            "Commit that file. It may be empty.");
                };
            }
        }
    }

    /** A name is written as for {@code helm --set}. */
    private void addParameter(LocatedValue name, LocatedValue value) {
        List<String> steps = PARAMETER_STEP
                .matcher(name.text())
                .results()
                .map(step -> step.group().replaceAll("\\\\(.)", "$1"))
                .toList();
        if (!steps.isEmpty()) {
            layers.add(new ValueLayer(new KeyPath(steps), value.isSet() ? value : name, ValueLayer.Merging.NOTHING));
        }
    }

    static HelmValues ofRelease(SourceFolder folder, ManifestObject release) {
        var values = new HelmValues(() -> release.ownDocument(folder.path())
                .orElseThrow(() -> ManifestObject.shared(release.manifest(), folder.path()))
                .at(RELEASE_VALUES));
        List<String> files = Json.strings(release.merged(KeyPath.of("spec", "chart", "spec", "valuesFiles")));
        folder.source()
                .releaseChart()
                .ifPresentOrElse(
                        chart -> {
                            // These files replace the chart's own values.yaml.
                            defaults(folder.files(), chart, 0).stream()
                                    .filter(layer ->
                                            files.isEmpty() || layer.mount().size() > 0)
                                    .forEach(values.layers::add);
                            files.forEach(file -> values.addFile(folder.files(), "", file));
                        },
                        () -> values.unread.add(remoteChart(release.manifest().place())));
        release.layers().forEach(layer -> layer.below(RELEASE_VALUES).ifPresent(values.layers::add));
        release.lastSet(KeyPath.of("spec", "valuesFrom"))
                .items()
                .forEach(reference -> values.addParameter(reference.at("targetPath"), reference.at("name")));
        return values;
    }

    /** Those of an entry of a kustomization's {@code helmCharts}. */
    static HelmValues ofInflated(RepositoryFiles files, LocatedValue kustomization, LocatedValue chart) {
        String folder = kustomization.folder();
        HelmValues values = withoutFile(folder);
        inflatedChart(kustomization, folder, chart).ifPresent(path -> values.layers.addAll(defaults(files, path, 0)));
        values.addFile(files, folder, chart.at("valuesFile").text());
        values.layers.add(ValueLayer.of(chart.at("valuesInline")));
        chart.at("additionalValuesFiles").items().forEach(file -> values.addFile(files, folder, file.text()));
        return values;
    }

    private void addFile(RepositoryFiles files, String folder, String name) {
        RepositoryPaths.resolve(folder, name)
                .flatMap(files::document)
                .map(ValueLayer::of)
                .ifPresent(layers::add);
    }

    static Optional<String> inflatedChart(LocatedValue kustomization, String folder, LocatedValue chart) {
        String home = kustomization.at("helmGlobals", "chartHome").text();
        return RepositoryPaths.resolve(
                folder,
                (home.isEmpty() ? "charts" : home) + "/" + chart.at("name").text());
    }

    /** Where a chart's dependency is, if it is in the repository. */
    static Optional<String> localDependency(String chart, LocatedValue dependency) {
        String repository = dependency.at("repository").text();
        return RepositoryPaths.resolve(
                chart,
                repository.startsWith("file://")
                        ? repository.substring("file://".length())
                        : "charts/" + dependency.at("name").text());
    }

    /** The values.yaml of a chart, over those of its dependencies. */
    private static List<ValueLayer> defaults(RepositoryFiles files, String chart, int depth) {
        var layers = new ArrayList<ValueLayer>();
        String metadata = RepositoryPaths.join(chart, RepositoryFiles.CHART);
        String defaults = RepositoryPaths.join(chart, DEFAULTS);
        files.prefetch(List.of(metadata, defaults));
        List<LocatedValue> dependencies = files.document(metadata)
                .orElse(LocatedValue.MISSING)
                .at("dependencies")
                .items();
        for (LocatedValue dependency : depth < DEEPEST_DEPENDENCY ? dependencies : List.<LocatedValue>of()) {
            String key = dependency
                    .at(dependency.at("alias").isSet() ? "alias" : "name")
                    .text();
            localDependency(chart, dependency)
                    .ifPresent(path -> defaults(files, path, depth + 1).forEach(layer -> layers.add(layer.under(key))));
        }
        // Helm also loads a chart in charts/ that Chart.yaml does not list.
        for (String name : files.list(RepositoryPaths.join(chart, "charts"))) {
            if (dependencies.stream()
                    .noneMatch(dependency -> dependency.at("name").text().equals(name))) {
                String path = RepositoryPaths.join(chart, "charts/" + name);
                (files.isChart(path) ? defaults(files, path, depth + 1) : List.<ValueLayer>of())
                        .forEach(layer -> layers.add(layer.under(name)));
            }
        }
        files.document(defaults).map(ValueLayer::of).ifPresent(layers::add);
        return layers;
    }

    JsonNode merged() {
        JsonNode merged = Json.object();
        for (ValueLayer layer : layers) {
            merged = layer.mergeInto(merged);
        }
        return merged;
    }

    /** One line for each layer that is unknown. */
    List<String> unread() {
        return unread;
    }

    /** Whether the layer that edits go to has this value already. */
    boolean hasWritten(KeyPath path, String text) {
        return written.get().at(path).value().equals(TextNode.valueOf(text));
    }

    /** Where a value is to be written. Refuses one that a stronger layer overrides, or that is in another's list. */
    LocatedValue writable(KeyPath path) {
        LocatedValue root = written.get();
        requireNotOverridden(root.at(path));
        JsonNode merged = merged();
        for (int depth = 1; depth < path.size(); depth++) {
            KeyPath list = path.first(depth);
            if (list.in(merged).isArray() && !root.at(list).value().isArray()) {
                throw Failure.invalid(
                        root.place() + ": " + path
                                + " is in a list that these values do not have, and Helm replaces a list whole.",
                        "Copy the list " + list + " into these values.");
            }
        }
        return root.at(path);
    }

    /** Refuses a value of one layer that a stronger one overrides. */
    void requireNotOverridden(LocatedValue value) {
        JsonNode merged = merged();
        for (int i = layers.size() - 1; i >= 0; i--) {
            ValueLayer layer = layers.get(i);
            if (value.isPartOf(layer.content())) {
                KeyPath path = layer.mount()
                        .then(value.path().skip(layer.content().path().size()));
                for (ValueLayer later : layers.subList(i + 1, layers.size())) {
                    later.over(merged, path).ifPresent(override -> {
                        throw override.overrides("value of " + path);
                    });
                }
                return;
            }
        }
    }
}
