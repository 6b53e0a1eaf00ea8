package io.jenkins.plugins.gitopsapply.manifest;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.Patch;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Suggests what a mistyped name was meant to be. */
@Restricted(NoExternalUse.class)
public final class NameSuggestions {
    private NameSuggestions() {}

    /** "Did you mean …?" where a valid name is close, else the list of them. */
    public static String suggest(String typed, Collection<String> valid) {
        return nearest(typed, valid)
                .map(name -> "Did you mean \"" + name + "\"?")
                .orElseGet(() -> "Valid here: " + valid.stream().sorted().collect(joining(", ")) + ".");
    }

    public static Optional<String> nearest(String typed, Collection<String> valid) {
        return valid.stream()
                .sorted()
                .min(Comparator.comparingInt(name -> distance(typed, name)))
                .filter(name -> distance(typed, name) <= Math.max(1, Math.min(typed.length(), name.length()) / 3));
    }

    private static int distance(String typed, String name) {
        Patch<Integer> edits = DiffUtils.diff(letters(typed), letters(name));
        return edits.getDeltas().stream()
                .mapToInt(edit ->
                        Math.max(edit.getSource().size(), edit.getTarget().size()))
                .sum();
    }

    private static List<Integer> letters(String word) {
        return word.toLowerCase(Locale.ROOT).codePoints().limit(100).boxed().toList();
    }
}
