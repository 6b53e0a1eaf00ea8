package io.jenkins.plugins.gitopsapply.review.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.RepositoryName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that an ApplicationSet's generators give at one commit, as far as Git and the set itself tell them. They
 * have the flat names of a set without {@code goTemplate}.
 */
final class GeneratorParameters {
    /** Keys that no template can name. */
    static final String FOLDER = "{folder}";

    static final String NAME_TEMPLATE = "{name}";
    /** Set where the generator has placeholders that only Argo CD can fill in, so it may not give this child at all. */
    static final String UNCERTAIN = "{uncertain}";

    private static final String OTHER_INPUT = "{input}";
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{-?\\s*(.*?)\\s*-?}}");

    private final ComparedCommits commits;
    private final Snapshot snapshot;
    private @Nullable List<String> files;

    GeneratorParameters(ComparedCommits commits, Snapshot snapshot) {
        this.commits = commits;
        this.snapshot = snapshot;
    }

    private Stream<String> files() {
        if (files == null) {
            files = snapshot.walk("");
        }
        return files.stream();
    }

    /** Placeholders that are more than the name of one of these parameters stay. */
    static String fill(String template, Map<String, String> parameters) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(parameters.getOrDefault(
                        found.group(1)
                                .replaceFirst("^index (\\S+)\\.segments (\\d+)$", "$1[$2]")
                                .replaceFirst("^\\.", "")
                                .replaceFirst("(^|\\.)path\\.path$", "$1path"),
                        found.group())));
    }

    private static boolean isTemplated(String text) {
        return text.contains("{{");
    }

    /** Whether a template could give this text, whatever its placeholders stand for. */
    static boolean mayGive(String template, String text) {
        return text.matches(
                Stream.of(PLACEHOLDER.split(template, -1)).map(Pattern::quote).collect(joining(".*")));
    }

    /** One map for each child, or for all children of a generator that only Argo CD can run. */
    List<Map<String, String>> ofSet(JsonNode set) {
        return Json.items(set.at("/spec/generators"))
                .flatMap(generator -> of(generator).stream())
                .toList();
    }

    private List<Map<String, String>> of(JsonNode generator) {
        String type = Json.keys(generator).stream()
                .filter(key -> !key.equals("selector"))
                .findFirst()
                .orElse("");
        JsonNode settings = generator.path(type);
        JsonNode nested = settings.path("generators");
        List<Map<String, String>> all = switch (type) {
            case "list" ->
                settings.has("elementsYaml")
                        ? unknown(settings)
                        : Json.items(settings.path("elements"))
                                .map(GeneratorParameters::flat)
                                .toList();
            case "git" -> mayReadBase(settings) ? ofGit(settings) : unknown(settings);
            case "matrix" -> ofMatrix(nested.path(0), nested.path(1));
            case "merge" -> ofMerge(nested);
            default -> unknown(settings);
        };
        String name = Json.text(settings, "/template/metadata/name");
        return name.isEmpty()
                ? all
                : all.stream()
                        .map(each -> joined(each, Map.of(NAME_TEMPLATE, name)))
                        .toList();
    }

    private boolean mayReadBase(JsonNode git) {
        String url = Json.text(git, "/repoURL");
        String revision = Json.text(git, "/revision");
        return (isTemplated(url) || RepositoryName.of(url).equals(commits.repository()))
                && (isTemplated(revision) || commits.namesBranch(revision));
    }

    /** The second generator is a template. A merge may replace any parameter, so its own are not filled in. */
    private List<Map<String, String>> ofMatrix(JsonNode first, JsonNode second) {
        return of(first).stream()
                .flatMap(outer ->
                        of(first.has("merge") ? second : Json.mapText(second, text -> fill(text, outer))).stream()
                                .map(inner -> joined(inner, outer)))
                .toList();
    }

    /** The first generator decides which children there are, and the others may change any of them. */
    private List<Map<String, String>> ofMerge(JsonNode generators) {
        String others = Json.items(generators).skip(1).map(this::of).toList().toString();
        return of(generators.path(0)).stream()
                .map(each -> joined(each, Map.of(OTHER_INPUT, others)))
                .toList();
    }

    private static List<Map<String, String>> unknown(JsonNode settings) {
        return List.of(Map.of(OTHER_INPUT, Json.write(Json.sorted(SpecNormalizer.withoutZeros(settings)))));
    }

    private static Map<String, String> joined(Map<String, String> weaker, Map<String, String> stronger) {
        var all = new TreeMap<>(weaker);
        stronger.forEach(
                (key, value) -> all.merge(key, value, (old, added) -> key.equals(OTHER_INPUT) ? old + added : added));
        return all;
    }

    private static Map<String, String> flat(JsonNode tree) {
        var flat = new TreeMap<String, String>();
        Json.scalars(tree)
                .forEach((pointer, value) ->
                        flat.put(pointer.replaceFirst("^/", "").replace('/', '.'), value.asText()));
        return flat;
    }

    private List<Map<String, String>> ofGit(JsonNode git) {
        Stream<Map<String, String>> found;
        if (!git.path("directories").isEmpty()) {
            // Argo CD skips hidden folders, and matches as Go's path.Match does.
            Stream<String> folders = files().flatMap(file -> Stream.iterate(
                            RepositoryPaths.parent(file), folder -> !folder.isEmpty(), RepositoryPaths::parent))
                    .distinct()
                    .filter(folder -> !folder.startsWith(".") && !folder.contains("/."));
            found = matching(
                            folders,
                            git.path("directories"),
                            (glob, folder) -> RepositoryPaths.matchesGlob(glob.replaceAll("\\*+", "*"), "[^/]", folder))
                    .stream()
                    .map(folder -> ofPath(git, folder, ""));
        } else {
            // By default these are Git's pathspecs, in which * matches a slash too. An administrator can choose globs.
            List<String> matched = matching(
                    files(),
                    // Git skips a leading "./", which {{path}}/ gives for the root.
                    Json.mapText(git.path("files"), glob -> glob.replaceFirst("^\\./", "")),
                    (glob, file) -> RepositoryPaths.matchesGlob(glob, ".", file)
                            || RepositoryPaths.matchesGlob(glob, "[^/]", file)
                            || RepositoryPaths.contains(glob, file));
            snapshot.prefetch(matched);
            found = matched.stream()
                    .flatMap(file -> ofFile(file).stream()
                            .map(content -> joined(
                                    content, ofPath(git, RepositoryPaths.parent(file), RepositoryPaths.name(file)))));
        }
        boolean uncertain = Stream.of("repoURL", "revision", "directories", "files")
                .anyMatch(field -> isTemplated(git.path(field).toString()));
        return found.map(each -> uncertain ? joined(each, Map.of(UNCERTAIN, "")) : each)
                .map(each -> joined(
                        each,
                        flat(Json.object().set("values", Json.mapText(git.path("values"), text -> fill(text, each))))))
                .toList();
    }

    private static List<String> matching(Stream<String> paths, JsonNode patterns, BiPredicate<String, String> matches) {
        BiPredicate<String, Boolean> matchesAny = (path, exclude) -> Json.items(patterns)
                .filter(pattern -> pattern.path("exclude").asBoolean() == exclude)
                .map(pattern -> Json.text(pattern, "/path"))
                .filter(glob -> path.startsWith(glob.split("[*?\\[{]", 2)[0]))
                .anyMatch(glob -> isTemplated(glob) ? !exclude && mayMatch(glob, path) : matches.test(glob, path));
        return paths.filter(path -> matchesAny.test(path, false) && !matchesAny.test(path, true))
                .sorted()
                .toList();
    }

    /** Placeholders may stand for several folders, and may leave out the text between them. */
    private static boolean mayMatch(String template, String path) {
        String glob = template.replaceFirst("(?s)\\{\\{.*}}", "*").replace("**/", "*");
        return RepositoryPaths.matchesGlob(glob + "{,/*}", ".", path);
    }

    private List<Map<String, String>> ofFile(String file) {
        try {
            JsonNode content = YamlFile.parse(file, snapshot.read(file).orElseThrow()).documents().stream()
                    .findFirst()
                    .orElseGet(Json::object);
            return (content.isArray() ? Json.items(content) : Stream.of(content))
                    .map(GeneratorParameters::flat)
                    .toList();
        } catch (Failure e) {
            if (e.explanation().code() != ErrorCode.INVALID_INPUT) {
                throw e;
            }
            // A link, or a file that only Argo CD may be able to read, can differ at every commit.
            return List.of(Map.of(OTHER_INPUT, snapshot.revision().orElse("")));
        }
    }

    private static Map<String, String> ofPath(JsonNode git, String folder, String file) {
        String prefix = Json.text(git, "/pathParamPrefix");
        String path = prefix.isEmpty() ? "path" : prefix + ".path";
        var parameters = new TreeMap<>(Map.of(FOLDER, folder, path, folder.isEmpty() ? "." : folder));
        Map.of(".basename", RepositoryPaths.name(folder), ".filename", file).forEach((key, name) -> {
            parameters.put(path + key, name);
            parameters.put(
                    path + key + "Normalized",
                    name.toLowerCase(Locale.ROOT).replaceAll("[^-a-z0-9.]", "-").replaceAll("^[-.]+|[-.]+$", ""));
        });
        String[] segments = folder.split("/", -1);
        IntStream.range(0, segments.length).forEach(i -> parameters.put(path + "[" + i + "]", segments[i]));
        return parameters;
    }
}
