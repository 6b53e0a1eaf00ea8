package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sources of an Application: which one is rendered for a promotion, and which one gets its commit. */
final class ApplicationSources {
    private final JsonNode application;
    private final List<LocatedValue> sources;
    private final Supplier<LocatedValue> rendered;

    ApplicationSources(JsonNode application, @Nullable String sourceName) {
        this.application = application;
        LocatedValue spec =
                LocatedValue.ofObject(ArgoCdCrds.APPLICATION, application).at("spec");
        LocatedValue dry = spec.at("sourceHydrator", "drySource");
        List<LocatedValue> several = spec.at("sources").items();
        this.sources = dry.isSet() ? List.of(dry) : several.isEmpty() ? List.of(spec.at("source")) : several;
        this.rendered = () -> choose(sourceName);
    }

    private ApplicationSources(ApplicationSources all, LocatedValue one) {
        this.application = all.application;
        this.sources = all.sources;
        this.rendered = () -> one;
    }

    /** One for each source that renders anything. */
    List<ApplicationSources> each() {
        return sources.stream()
                .filter(ApplicationSources::renders)
                .map(source -> new ApplicationSources(this, source))
                .toList();
    }

    private static boolean renders(LocatedValue source) {
        return !isGit(source)
                || !source.at("path").text().isEmpty()
                || source.at("ref").text().isEmpty();
    }

    private List<LocatedValue> candidates() {
        return sources.stream()
                .filter(source ->
                        isGit(source) ? renders(source) : lastValuesFile(source).isPresent())
                .toList();
    }

    private LocatedValue choose(@Nullable String name) {
        List<LocatedValue> all = candidates();
        if (all.isEmpty()) {
            throw Failure.invalid(
                    "The Application reads no manifests and no values file from Git.",
                    "Keep its values in a $ref values file, or promote the parent application or the folder that"
                            + " holds its manifest.");
        }
        List<LocatedValue> named = all.stream()
                .filter(source -> name == null || isNamed(source, name))
                .toList();
        List<LocatedValue> chosen = named.isEmpty()
                ? all.stream()
                        .filter(source -> name != null && isNamed(edited(source), name))
                        .toList()
                : named;
        if (chosen.size() != 1) {
            throw Failure.invalid(
                    (chosen.isEmpty()
                                    ? "No source that reads from Git is named \"" + name + "\". It could be "
                                    : "Several sources read from Git: ")
                            + all.stream().map(LocatedValue::place).collect(joining(" or ")) + ".",
                    "Give the source a name in the Application, and pass that as " + argument("sourceName") + ".");
        }
        return chosen.get(0);
    }

    private static boolean isNamed(LocatedValue source, String name) {
        return source.at("name").text().equals(name) || source.at("ref").text().equals(name);
    }

    static boolean isGit(LocatedValue source) {
        String url = source.at("repoURL").text();
        return !url.isEmpty()
                && !url.startsWith("oci://")
                && source.at("chart").text().isEmpty();
    }

    LocatedValue rendered() {
        return rendered.get();
    }

    /** The source that has the last values file in Git, or else the rendered one. */
    LocatedValue edited() {
        return edited(rendered());
    }

    private LocatedValue edited(LocatedValue source) {
        return lastValuesFile(source).map(ValuesFile::source).orElse(source);
    }

    /** Whether a source reads the repository and branch that get the commit. */
    boolean isEdited(JsonNode source) {
        return source.path("chart").asText().isEmpty() && branch(source).equals(branch(edited().value()));
    }

    private static List<String> branch(JsonNode source) {
        String url = Json.text(source, "/repoURL");
        return List.of(
                RepositoryFiles.unlessRefused(
                                () -> Optional.of(GitUrl.parse("url", url).repository()))
                        .orElse(url),
                Json.text(source, "/targetRevision").replaceFirst("^(HEAD$|refs/heads/)", ""));
    }

    /** The rendered source's folder, unless only its values are in the repository that gets the commit. */
    String folder() {
        return isEdited(rendered().value())
                ? folderOf(rendered())
                : RepositoryPaths.parent(lastValuesFile().orElseThrow().replaceFirst("[*?\\[{].*", ""));
    }

    static String folderOf(LocatedValue source) {
        return RepositoryPaths.require("", source.at("path").text(), "The Application's path");
    }

    Optional<String> lastValuesFile() {
        return lastValuesFile(rendered()).map(ValuesFile::path);
    }

    private Optional<ValuesFile> lastValuesFile(LocatedValue source) {
        return source.at("helm", "valueFiles").items().stream()
                .flatMap(entry -> valuesFile(source, entry.text()).stream())
                .filter(file -> isGit(file.source()))
                .reduce((first, second) -> second);
    }

    /** Empty for a URL. */
    Optional<ValuesFile> valuesFile(LocatedValue source, String entry) {
        String[] parts = entry.split("/", 2);
        Optional<LocatedValue> ref = sources.stream()
                .filter(each -> parts.length == 2
                        && parts[0].equals("$" + each.at("ref").text()))
                .findFirst();
        return (ref.isPresent()
                        ? RepositoryPaths.resolve("", parts[1])
                        : RepositoryPaths.resolve(source.at("path").text(), withVariables(entry)))
                .map(path -> new ValuesFile(ref.orElse(source), withVariables(path)));
    }

    private String withVariables(String path) {
        Map<String, String> variables = Map.of(
                "NAME", Json.text(application, "/metadata/name"),
                "NAMESPACE", Json.text(application, "/spec/destination/namespace"),
                "PROJECT_NAME", Json.text(application, "/spec/project"));
        return Pattern.compile("\\$\\{ARGOCD_APP_(\\w+)}|\\$ARGOCD_APP_(\\w+)")
                .matcher(path)
                .replaceAll(found -> Matcher.quoteReplacement(
                        variables.getOrDefault(found.group(found.group(1) == null ? 2 : 1), found.group())));
    }

    /** The names that this application's own override file may have. */
    List<String> overrideFiles() {
        String name = Json.text(application, "/metadata/name");
        return List.of(
                ".argocd-source-" + name + ".yaml",
                ".argocd-source-" + Json.text(application, "/metadata/namespace") + "_" + name + ".yaml");
    }

    /** @param path from the root of the source's repository; it may be a glob */
    record ValuesFile(LocatedValue source, String path) {}
}
