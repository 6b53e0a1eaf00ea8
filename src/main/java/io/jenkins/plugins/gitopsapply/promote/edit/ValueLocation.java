package io.jenkins.plugins.gitopsapply.promote.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.ScalarValue;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where a value is, in a way that outlasts unrelated edits.
 *
 * @param document kind, namespace and name; for a document without them its number, or empty if it is the first
 * @param key a {@link KeyPath} that picks list items by name where it can; empty for the whole file
 */
@Restricted(NoExternalUse.class)
public record ValueLocation(String file, String document, String key) {
    private static final String PIECE = "(?:[^\\s%#:]|%\\p{XDigit}{2})++";
    private static final Pattern LINE =
            Pattern.compile("(" + PIECE + ")(?:#(" + PIECE + "))?(?::((?:[^\\s%]|%\\p{XDigit}{2})++))?");
    private static final String UNSAFE = "%\\p{Z}\\p{Cc}";
    private static final Set<KeyPath> NAMING_KEYS =
            Set.of(KeyPath.of("kind"), KeyPath.of("metadata", "name"), KeyPath.of("metadata", "namespace"));

    /** Where Kustomize and Helm charts have an image's tag. Of several in one mapping, the first counts. */
    private static final List<String> TAG_KEYS = List.of("newTag", "tag", "imageTag", "version");

    static final String DIGEST_KEY = "digest";

    /** Where other charts have an image's digest. They may also hold a commit's id, so the value decides. */
    static final List<String> OTHER_DIGEST_KEYS =
            List.of("sha", "sha256", "imageDigest", "imageSha", "imageSHA", "imageSha256", "imageSHA256");

    static final Pattern SHA256_VALUE = Pattern.compile("(sha256:)?[0-9a-f]{64}");

    static ValueLocation of(YamlFile file, int document, KeyPath path) {
        if (!KeyPath.parse(path.toString()).equals(Optional.of(path))) {
            throw Failure.invalid(
                    file.place(document, path) + ": a key on the way to this value is empty or has a square bracket.",
                    "Rename that key.");
        }
        List<String> names =
                file.documents().stream().map(ValueLocation::nameOf).toList();
        String name = names.get(document);
        boolean named = !name.isEmpty() && Collections.frequency(names, name) == 1 && !NAMING_KEYS.contains(path);
        return new ValueLocation(file.name(), named ? name : numberOf(document), path.toString());
    }

    /** Such as {@code Deployment/shop/web}; empty for a document that is not a named object. */
    static String nameOf(JsonNode document) {
        String kind = Json.text(document, "/kind");
        String namespace = Json.text(document, "/metadata/namespace");
        String name = Json.text(document, "/metadata/name");
        return kind.isEmpty() || name.isEmpty() ? "" : kind + "/" + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }

    private static String numberOf(int document) {
        return document == 0 ? "" : Integer.toString(document + 1);
    }

    /** The inverse of {@link #toString}. */
    public static Optional<ValueLocation> parse(String line) {
        return Optional.of(LINE.matcher(line))
                .filter(Matcher::matches)
                .map(parts -> new ValueLocation(decode(parts.group(1)), decode(parts.group(2)), decode(parts.group(3))))
                .filter(location -> RepositoryPaths.resolve("", location.file).equals(Optional.of(location.file)))
                .filter(location ->
                        location.key.isEmpty() || KeyPath.parse(location.key).isPresent());
    }

    /** The value as it is written, without quotes; for a whole file, a hash of its content and mode. */
    public Optional<String> readIn(Snapshot snapshot) {
        return textIn(new RepositoryFiles(snapshot));
    }

    Optional<String> textIn(RepositoryFiles files) {
        return key.isEmpty() ? files.hash(file) : readIn(files).map(ScalarValue::text);
    }

    Optional<ScalarValue> readIn(RepositoryFiles files) {
        return files.search(file).flatMap(this::readIn);
    }

    Optional<ScalarValue> readIn(YamlFile yaml) {
        return documentIn(yaml).flatMap(index -> yaml.read(index, path()));
    }

    boolean isSecretIn(RepositoryFiles files) {
        return !key.isEmpty()
                && files.search(file)
                        .flatMap(yaml -> documentIn(yaml).filter(index -> yaml.isSecret(index, path())))
                        .isPresent();
    }

    Optional<Integer> documentIn(YamlFile yaml) {
        List<JsonNode> documents = yaml.documents();
        return IntStream.range(0, documents.size())
                .filter(i -> document.equals(numberOf(i))
                        || (!document.isEmpty() && document.equals(nameOf(documents.get(i)))))
                .boxed()
                .findFirst();
    }

    /** Whether it is the same value, or one of the two is the whole file of the other. */
    public boolean overlaps(ValueLocation other) {
        return equals(other) || (file.equals(other.file) && (key.isEmpty() || other.key.isEmpty()));
    }

    KeyPath path() {
        return KeyPath.parse(key).orElseThrow();
    }

    /**
     * The values without which this one means something else: the digest of an image's tag, the tag of its digest, or the
     * digest in Chart.lock of a dependency.
     *
     * @param texts what a location holds in each version of the repository that has it
     */
    List<ValueLocation> partners(Function<ValueLocation, Stream<String>> texts) {
        if (key.isEmpty()) {
            return List.of();
        }
        if (Set.of(RepositoryFiles.CHART, RepositoryFiles.CHART_LOCK).contains(RepositoryPaths.name(file))
                && path().startsWith(KeyPath.of("dependencies"))) {
            String lock = RepositoryPaths.join(RepositoryPaths.parent(file), RepositoryFiles.CHART_LOCK);
            return List.of(new ValueLocation(lock, "", DIGEST_KEY));
        }
        Stream<ValueLocation> others = OTHER_DIGEST_KEYS.stream()
                .map(this::beside)
                .filter(other -> texts.apply(other)
                        .anyMatch(text ->
                                text.isEmpty() || SHA256_VALUE.matcher(text).matches()));
        List<ValueLocation> digests =
                Stream.concat(Stream.of(beside(DIGEST_KEY)), others).toList();
        return TAG_KEYS.stream()
                .map(this::beside)
                .filter(tag -> texts.apply(tag).findAny().isPresent())
                .findFirst()
                .filter(tag -> equals(tag) || digests.contains(this))
                .map(tag -> equals(tag) ? digests : List.of(tag))
                .orElse(List.of());
    }

    private ValueLocation beside(String name) {
        return new ValueLocation(file, document, path().parent().then(name).toString());
    }

    /** {@code FILE#DOCUMENT:KEY}, without spaces. Characters that would be misread are encoded as in a URL. */
    @Override
    public String toString() {
        return encode(file, "#:")
                + (document.isEmpty() ? "" : "#" + encode(document, "#:"))
                + (key.isEmpty() ? "" : ":" + encode(key, ""));
    }

    private static String encode(String text, String separators) {
        return Pattern.compile("[" + UNSAFE + separators + "]")
                .matcher(text)
                .replaceAll(found -> URLEncoder.encode(found.group(), UTF_8).replace("+", "%20"));
    }

    private static String decode(@Nullable String text) {
        return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }
}
