package io.jenkins.plugins.gitopsapply;

import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Decoding drops only the mark that starts a file. Files joined with {@code cat} have more inside, and a text that arrives
 * as a string, from Jenkins' {@code readFile} or a credential, still has its first.
 */
@Restricted(NoExternalUse.class)
public final class ByteOrderMarks {
    private static final Pattern AT_LINE_START = Pattern.compile("(?m)^\uFEFF");

    private ByteOrderMarks() {}

    /** Removes those that start a line. Any other is part of a value. */
    public static String remove(String text) {
        return text.indexOf('\uFEFF') < 0 ? text : AT_LINE_START.matcher(text).replaceAll("");
    }
}
