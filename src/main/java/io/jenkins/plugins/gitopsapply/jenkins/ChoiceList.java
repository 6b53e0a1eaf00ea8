package io.jenkins.plugins.gitopsapply.jenkins;

import hudson.Util;
import hudson.util.ListBoxModel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The choices of a form's list. They always include the stored value, which may be a variable or another spelling.
 * Otherwise the browser selects the first choice, and saving the form stores that.
 */
@Restricted(NoExternalUse.class)
public final class ChoiceList {
    private ChoiceList() {}

    public static ListBoxModel of(@Nullable String current, ListBoxModel choices) {
        if (Util.fixEmpty(current) != null && choices.stream().noneMatch(choice -> choice.value.equals(current))) {
            choices.add(current);
        }
        return choices;
    }

    /** Choices that are shown as they are stored. */
    public static ListBoxModel ofWords(@Nullable String current, List<String> words) {
        var choices = new ListBoxModel();
        words.forEach(choices::add);
        return of(current, choices);
    }
}
