package io.jenkins.plugins.gitopsapply.jenkins.console;

import hudson.MarkupText;
import hudson.console.ConsoleAnnotator;
import hudson.console.ConsoleNote;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Colours the rest of its line on the console's page, as the theme has that colour. Plain text leaves it out. */
@Restricted(NoExternalUse.class)
public final class ColorNote extends ConsoleNote<Object> {
    private static final long serialVersionUID = 1;

    /** The name of one of Jenkins' CSS variables. */
    private final String color;

    ColorNote(String color) {
        this.color = color;
    }

    @Override
    public @Nullable ConsoleAnnotator<Object> annotate(Object context, MarkupText text, int charPos) {
        text.addMarkup(charPos, text.length(), "<span style=\"color: var(--" + color + ")\">", "</span>");
        return null;
    }
}
