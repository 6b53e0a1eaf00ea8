package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A container image, such as {@code registry.example.com:5000/shop/web:1.4}. */
@Restricted(NoExternalUse.class)
public record ImageReference(
        String name, @Nullable String tag, @Nullable String digest) implements Serializable {
    private static final int LONGEST = 512;
    private static final String HOST = "(?:[a-zA-Z0-9][a-zA-Z0-9.-]*|\\[[\\p{XDigit}:]+])(?::\\d+)?";
    private static final String PART = "[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+";
    private static final Pattern REFERENCE = Pattern.compile("((?:" + HOST + "/)?" + PART + "(?:/" + PART
            + ")*)(?::(\\w[\\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}))?");
    private static final Pattern PARTS = Pattern.compile("([^@]*?)(?::([^/@]*))?(?:@(.*))?", Pattern.DOTALL);

    /** An image to promote, which must have a tag or a digest. */
    public static ImageReference parse(String text) {
        ImageReference image = tryParse(text)
                .orElseThrow(() -> Failure.invalid(
                        argument("image") + " \"" + text + "\" is not an image reference.",
                        "Write it like registry.example.com/shop/web:1.4, and check any variable in it."));
        // Groovy writes a variable that is not set as "null".
        if (!image.hasVersion() || "null".equals(image.tag)) {
            throw Failure.invalid(
                    argument("image") + " \"" + text + "\" has no tag or digest.",
                    "Write it like " + image.name + ":1.4, and check any variable in it.");
        }
        return image;
    }

    /** Any valid reference, also one that is only a name. */
    public static Optional<ImageReference> tryParse(String text) {
        return text.length() <= LONGEST && REFERENCE.matcher(text).matches()
                ? Optional.of(split(text))
                : Optional.empty();
    }

    /** The parts of what a manifest has in an image's place, which may be a placeholder such as {@code IMAGE}. */
    public static ImageReference split(String text) {
        Matcher parts = PARTS.matcher(text);
        return parts.matches()
                ? new ImageReference(parts.group(1), parts.group(2), parts.group(3))
                : new ImageReference(text, null, null);
    }

    /** Whether it has a tag or a digest. */
    public boolean hasVersion() {
        return tag != null || digest != null;
    }

    /** Whether a container's image is this one. A digest decides where this has one, as it does for the runtime. */
    public boolean isRunAs(ImageReference live) {
        return hasName(live.name)
                && (digest == null
                        ? Objects.requireNonNullElse(tag, "latest")
                                .equals(Objects.requireNonNullElse(live.tag, "latest"))
                        : digest.equals(live.digest));
    }

    /** {@code nginx} and {@code docker.io/library/nginx} are one name. */
    public boolean hasName(String other) {
        return shortName(name).equals(shortName(other));
    }

    private static String shortName(String name) {
        return name.replaceFirst("^((index\\.)?docker\\.io/)?(library/(?=[^/]+$))?", "");
    }

    public ImageReference withoutDigest() {
        return new ImageReference(name, tag, null);
    }

    public ImageReference withName(String other) {
        return new ImageReference(other, tag, digest);
    }

    @Override
    public String toString() {
        return name + (tag == null ? "" : ":" + tag) + (digest == null ? "" : "@" + digest);
    }
}
