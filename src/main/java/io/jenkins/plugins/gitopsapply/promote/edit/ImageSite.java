package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One place where a target names an image.
 *
 * @param image what is rendered there
 * @param alias the name that it has before a kustomization or a global registry renames it
 * @param rewrite the edits that put another tag or digest there; it refuses where they would have no effect
 */
record ImageSite(ImageReference image, String alias, Function<ImageReference, List<LocatedValue.Rewrite>> rewrite) {
    private static final Pattern IMAGE_KEY = Pattern.compile("(?i).*images?");

    private static final String SHA256 = "sha256:";

    private static final List<String> NAME_KEYS =
            List.of("repository", "imageRepository", "imageName", "image", "repo", "name");

    /** An image that is written as one string. */
    static ImageSite ofString(String text, Supplier<LocatedValue> place) {
        ImageReference image = ImageReference.split(text);
        return new ImageSite(
                image,
                image.name(),
                wanted -> List.of(literal(place.get(), text)
                        .becomes(wanted.withName(image.name()).toString())));
    }

    private static LocatedValue literal(LocatedValue place, String text) {
        if (text.contains("${") || text.contains("{{")) {
            throw Failure.invalid(
                    place.place() + ": the image is filled in from a variable or a template.",
                    "Change the value that fills it in with " + argument("set") + ", or write the tag here.");
        }
        return place;
    }

    /** Wherever the merged values name an image. */
    static List<ImageSite> in(HelmValues values) {
        LocatedValue merged = LocatedValue.ofObject("values", values.merged());
        String global = merged.at("global", "imageRegistry").text();
        return merged.all()
                .flatMap(node -> node.value().isTextual()
                        ? Stream.of(node)
                                .filter(text -> isWholeImage(merged, text))
                                .map(text -> ofString(text.text(), () -> values.writable(text.path())))
                        : nameKey(node).stream().flatMap(key -> ofParts(values, node, key, global)))
                .toList();
    }

    /** {@code redis:6379} under another key is more likely a host and a port. */
    private static boolean isWholeImage(LocatedValue merged, LocatedValue text) {
        KeyPath path = text.path();
        ImageReference image = ImageReference.split(text.text());
        if (path.size() == 0
                || ImageReference.tryParse(image.name()).isEmpty()
                || nameKey(merged.at(path.parent())).filter(path.last()::equals).isPresent()) {
            return false;
        }
        return IMAGE_KEY.matcher(path.last()).matches()
                || (image.hasVersion()
                        && (image.name().contains("/")
                                || IMAGE_KEY.matcher(path.parent().last()).matches()));
    }

    /** The key that has an image's name, in a mapping that has the tag apart. */
    private static Optional<String> nameKey(LocatedValue mapping) {
        boolean underImage = IMAGE_KEY.matcher(mapping.path().last()).matches();
        boolean tagged = Stream.of("tag", "imageTag", "digest").anyMatch(mapping.value()::has);
        return NAME_KEYS.stream()
                .filter(key -> switch (key) {
                    case "repository" -> underImage || tagged;
                    case "repo", "name" ->
                        underImage && (tagged || mapping.value().has("version"));
                    default -> tagged;
                })
                .filter(key -> ImageReference.tryParse(mapping.at(key).text())
                        .filter(image -> !image.hasVersion())
                        .isPresent())
                .findFirst();
    }

    private static Stream<ImageSite> ofParts(HelmValues values, LocatedValue mapping, String nameKey, String global) {
        String tagKey = Stream.of("tag", "imageTag", "version")
                .filter(mapping.value()::has)
                .findFirst()
                .orElse("tag");
        String tag = mapping.at(tagKey).text();
        String written = mapping.at(digestKey(mapping)).text();
        String digest = isBare(written) ? SHA256 + written : written;
        ImageReference current = ImageReference.split(
                mapping.at(nameKey).text() + (tag.isEmpty() ? "" : ":" + tag) + (digest.isEmpty() ? "" : "@" + digest));
        Function<ImageReference, List<LocatedValue.Rewrite>> rewrite =
                wanted -> rewriteParts(values, mapping, tagKey, wanted);
        UnaryOperator<String> under = registry -> RepositoryPaths.join(registry, current.name());
        String own = under.apply(mapping.at("registry").text());
        if (mapping.value().has("registry")) {
            return Stream.of(
                    new ImageSite(current.withName(global.isEmpty() ? own : under.apply(global)), own, rewrite));
        }
        // Whether the templates put the global registry before this one is not known.
        return Stream.of(own, under.apply(global))
                .distinct()
                .map(name -> new ImageSite(current.withName(name), name, rewrite));
    }

    /** Under another name than {@code digest}, only its value shows that a key is the image's digest, and in which form. */
    private static String digestKey(LocatedValue mapping) {
        return Stream.concat(Stream.of(ValueLocation.DIGEST_KEY), ValueLocation.OTHER_DIGEST_KEYS.stream())
                .filter(key -> ValueLocation.SHA256_VALUE
                        .matcher(mapping.at(key).text())
                        .matches())
                .findFirst()
                .orElse(ValueLocation.DIGEST_KEY);
    }

    /** Whether the chart's templates put the algorithm before it. */
    private static boolean isBare(String digest) {
        return ValueLocation.SHA256_VALUE.matcher(digest).matches() && !digest.startsWith(SHA256);
    }

    private static List<LocatedValue.Rewrite> rewriteParts(
            HelmValues values, LocatedValue mapping, String tagKey, ImageReference wanted) {
        KeyPath tagPath = mapping.path().then(tagKey);
        String digestKey = digestKey(mapping);
        KeyPath digestPath = mapping.path().then(digestKey);
        String tag = wanted.tag();
        String digest = wanted.digest();
        boolean apart = mapping.value().has(digestKey);
        if (tag == null && !apart) {
            throw Failure.invalid(
                    values.writable(tagPath).place() + ": the values have no " + digestPath
                            + ", so the image needs a tag.",
                    "Write it like " + wanted.name() + ":1.4@" + digest + ".");
        }
        var rewrites = new ArrayList<LocatedValue.Rewrite>();
        String old = mapping.at(tagKey).text();
        if (tag != null || old.contains("@")) {
            String text = tag == null
                    ? old.substring(0, old.indexOf('@'))
                    : digest == null || apart ? tag : tag + "@" + digest;
            rewrites.add(literal(values.writable(tagPath), old).becomes(text));
        }
        // A digest that stays would keep the old image running.
        String oldDigest = mapping.at(digestKey).text();
        if (apart && (digest != null || !oldDigest.isEmpty() || values.hasWritten(digestPath, ""))) {
            String text = Objects.requireNonNullElse(digest, "");
            rewrites.add(values.writable(digestPath).becomes(isBare(oldDigest) ? text.replace(SHA256, "") : text));
        }
        return rewrites;
    }
}
