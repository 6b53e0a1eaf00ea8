package io.jenkins.plugins.gitopsapply.promote.edit;

import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A target's folder in one snapshot: the tool that renders it, and the settings that its controller gives that tool. */
final class SourceFolder {
    private static final String OVERRIDE_FILE = ".argocd-source.yaml";

    enum RenderTool {
        HELM,
        KUSTOMIZE,
        DIRECTORY
    }

    private final RepositoryFiles files;
    private final SourceFiles source;

    SourceFolder(RepositoryFiles files, SourceFiles source) {
        this.files = files;
        this.source = source;
    }

    RepositoryFiles files() {
        return files;
    }

    SourceFiles source() {
        return source;
    }

    String path() {
        return source.folder();
    }

    boolean isFlux() {
        return source.fluxSpec().isSet();
    }

    /** Whether only the values of a chart are in this repository. */
    boolean hasRemoteChart() {
        return source.application()
                .filter(sources -> !sources.isEdited(sources.rendered().value()))
                .isPresent();
    }

    RenderTool tool() {
        if (hasRemoteChart() || (!source.isOnlyFolder() && setting("helm").isSet())) {
            return RenderTool.HELM;
        }
        if (setting("directory").isSet()) {
            return RenderTool.DIRECTORY;
        }
        if (files.kustomization(path()).isPresent()) {
            return RenderTool.KUSTOMIZE;
        }
        return !isFlux() && files.isChart(path()) ? RenderTool.HELM : RenderTool.DIRECTORY;
    }

    static boolean isOverrideFile(String name) {
        return name.matches("\\.argocd-source(-.+)?\\.yaml");
    }

    /** The paths of the {@code .argocd-source*.yaml} files that count, the weakest first. */
    List<String> overrideFiles() {
        if (isFlux() || hasRemoteChart()) {
            return List.of();
        }
        List<String> names = files.list(path());
        // Without a cluster the application's name is unknown, so each of these files may be its own.
        List<String> own = source.application()
                .map(ApplicationSources::overrideFiles)
                .orElseGet(() -> names.stream()
                        .filter(name -> isOverrideFile(name) && !name.equals(OVERRIDE_FILE))
                        .toList());
        return Stream.concat(Stream.of(OVERRIDE_FILE), own.stream())
                .filter(names::contains)
                .map(name -> RepositoryPaths.join(path(), name))
                .toList();
    }

    /** A field of the Application's source. An override file replaces it whole, as a JSON merge patch does a list. */
    LocatedValue setting(String... steps) {
        return Stream.concat(
                        source.application().map(ApplicationSources::rendered).stream(),
                        overrideFiles().stream().flatMap(file -> files.document(file).stream()))
                .map(settings -> settings.at(steps))
                .filter(field -> !field.value().isMissingNode())
                .reduce(LocatedValue.MISSING, (weaker, stronger) -> stronger);
    }

    /** The items of a list, such as {@code images}, that the controller adds to the kustomization. */
    List<LocatedValue> kustomizeSetting(String field) {
        return (isFlux() ? source.fluxSpec().at(field) : setting("kustomize", field)).items();
    }

    /** Refuses if the controller sets the image that has one of these names. */
    void requireNoImageOverride(String... names) {
        for (LocatedValue override : kustomizeSetting("images")) {
            String pattern = IgnoreRule.name(override.value());
            if (Stream.of(names).anyMatch(name -> RepositoryPaths.matches(pattern, name))) {
                throw override.overrides("image");
            }
        }
    }

    /** The files and the folders with a kustomization that are read where the target has no kustomization itself. */
    List<String> plainResources() {
        boolean recurse = source.application().isEmpty()
                || setting("directory", "recurse").value().asBoolean();
        List<String> paths = recurse
                ? files.walk(path())
                : files.list(path()).stream()
                        .map(name -> RepositoryPaths.join(path(), name))
                        .toList();
        if (source.application().isPresent()) {
            return paths.stream().filter(argoCdFilter()).toList();
        }
        Set<String> roots = paths.stream()
                .filter(file -> RepositoryFiles.isKustomization(file)
                        || (!isFlux() && RepositoryPaths.name(file).equals(RepositoryFiles.CHART)))
                .map(RepositoryPaths::parent)
                .collect(Collectors.toSet());
        // Flux builds the kustomizations that it finds. Below a plain folder they are targets of their own.
        return paths.stream()
                .flatMap(file -> outermost(roots, file)
                        .map(root -> Stream.of(root).filter(any -> isFlux()))
                        .orElseGet(() -> Stream.of(file)
                                .filter(any -> file.matches(isFlux() ? ".*\\.ya?ml" : ".*\\.(ya?ml|json)"))))
                .distinct()
                .toList();
    }

    private static Optional<String> outermost(Set<String> folders, String file) {
        return Stream.iterate(RepositoryPaths.parent(file), folder -> !folder.isEmpty(), RepositoryPaths::parent)
                .filter(folders::contains)
                .reduce((inner, outer) -> outer);
    }

    private Predicate<String> argoCdFilter() {
        String include = setting("directory", "include").text();
        String exclude = setting("directory", "exclude").text();
        int start = RepositoryPaths.join(path(), "").length();
        return file -> file.matches(".*\\.(ya?ml|json|jsonnet)")
                && (include.isEmpty() || RepositoryPaths.matchesGlob(include, ".", file.substring(start)))
                && !RepositoryPaths.matchesGlob(exclude, ".", file.substring(start));
    }
}
