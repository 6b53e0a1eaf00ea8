package io.jenkins.plugins.gitopsapply.plan;

import java.util.List;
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
}
