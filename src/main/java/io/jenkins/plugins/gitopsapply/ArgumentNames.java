package io.jenkins.plugins.gitopsapply;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How one front end spells the arguments that messages name: {@code maxDeletes} in a Pipeline is {@code --max-deletes}
 * on the command line and a label in a form. The engine writes {@link #argument} into a message, and whoever shows the
 * message calls {@link #spellIn}.
 *
 * @param spellings by the arguments' names in a Pipeline; any other is shown as in a Pipeline
 */
@Restricted(NoExternalUse.class)
public record ArgumentNames(Map<String, String> spellings) implements Serializable {
    public static final ArgumentNames PIPELINE = new ArgumentNames(Map.of());

    /** Unicode reserves these two characters for a program's internal use, so users' text does not have them. */
    private static final String START = "\uFDD0";

    private static final String END = "\uFDD1";
    private static final Pattern MARKED = Pattern.compile(START + "([^" + END + "]*)" + END);

    public ArgumentNames {
        spellings = Map.copyOf(spellings);
    }

    /** Stands in a message for the argument that has this name in a Pipeline. */
    public static String argument(String name) {
        return START + name + END;
    }

    /** These spellings, where the argument that messages call by the first name has the second. */
    public ArgumentNames alias(String inMessages, String name) {
        var all = new HashMap<>(spellings);
        all.put(inMessages, spellIn(argument(name)));
        return new ArgumentNames(all);
    }

    public String spellIn(String message) {
        return MARKED.matcher(message)
                .replaceAll(marked ->
                        Matcher.quoteReplacement(spellings.getOrDefault(marked.group(1), "`" + marked.group(1) + "`")));
    }
}
