package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a promotion changes in each target's files.
 *
 * @param set the new values by {@code FILE:KEY}
 * @param from the target whose running images are promoted
 */
@Restricted(NoExternalUse.class)
public record RequestedEdits(
        List<ImageReference> images,
        Map<String, String> set,
        @Nullable String chartVersion,
        @Nullable TargetSelection from,
        @Nullable WorkspaceFolder files,
        boolean revert)
        implements Serializable {

    private static final Pattern ASSIGNMENT = Pattern.compile("((?:[^=\\[]|\\[[^\\]]*+])++)=(.*)", Pattern.DOTALL);

    public RequestedEdits {
        images = List.copyOf(images);
        set = new TreeMap<>(set);
        boolean values = !images.isEmpty() || !set.isEmpty() || chartVersion != null || from != null;
        if (!values && files == null && !revert) {
            throw Failure.invalid(
                    "There is nothing to promote.",
                    "Pass " + argument("image") + ", " + argument("set") + ", " + argument("chartVersion") + ", "
                            + argument("from") + ", " + argument("files") + " or " + argument("revert") + ".");
        }
        if ((revert && (values || files != null)) || (files != null && values)) {
            throw Failure.invalid(
                    argument(revert ? "revert" : "files") + " cannot be used with another edit.",
                    "Use a step of its own for each.");
        }
        if (images.stream().map(ImageReference::name).distinct().count() < images.size()) {
            throw Failure.invalid(argument("image") + " names one image twice.", "Pass each image once.");
        }
    }

    /** Splits {@code FILE:KEY=VALUE} at the first equals sign that is not inside a key's brackets. */
    public static Map.Entry<String, String> parseAssignment(String text) {
        Matcher assignment = ASSIGNMENT.matcher(text);
        if (!assignment.matches()) {
            throw Failure.invalid(argument("set") + " has an entry without a value.", "Write each as FILE:KEY=VALUE.");
        }
        return Map.entry(assignment.group(1), assignment.group(2));
    }

    boolean isOnlyChartVersion() {
        return chartVersion != null && images.isEmpty() && set.isEmpty() && from == null;
    }
}
