package io.jenkins.plugins.gitopsapply.plan;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Git revisions, as plans and messages spell them. */
@Restricted(NoExternalUse.class)
public final class Revisions {
    private static final Pattern COMMIT = Pattern.compile("\\b([0-9a-f]{7})(?:[0-9a-f]{33}|[0-9a-f]{57})\\b");

    private Revisions() {}

    /** Whether it is a whole SHA-1 or SHA-256 id, which cannot move. */
    public static boolean isCommit(String revision) {
        return COMMIT.matcher(revision).matches();
    }

    /** Those of an application's sources as one text; null where they are not known. */
    public static @Nullable String joined(List<String> revisions) {
        return revisions.isEmpty() ? null : String.join(",", revisions);
    }

    /** The text with each commit cut to seven characters. */
    public static String shortened(String text) {
        return COMMIT.matcher(text).replaceAll("$1");
    }

    public static String shortened(List<String> revisions) {
        return shortened(String.join(",", revisions));
    }

    /** Checks the argument {@code revision} of a wait, which is a whole or shortened commit id. */
    public static @Nullable String awaited(@Nullable String revision) {
        if (revision != null && !revision.matches("\\p{XDigit}{7,64}")) {
            throw Failure.invalid(
                    argument("revision") + " \"" + revision + "\" is not a commit id.",
                    "Pass what \"git rev-parse HEAD\" prints after your push, or leave it out to wait for the branch's head.");
        }
        return revision == null ? null : revision.toLowerCase(Locale.ROOT);
    }
}
