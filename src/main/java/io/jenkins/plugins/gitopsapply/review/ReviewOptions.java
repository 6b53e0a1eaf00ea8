package io.jenkins.plugins.gitopsapply.review;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How a review is made.
 *
 * @param ignore paths that are left out of every resource
 * @param buildUrl the page that has the whole report
 */
@Restricted(NoExternalUse.class)
public record ReviewOptions(
        @Nullable String selector,
        List<String> ignore,
        boolean previewByCopy,
        @Nullable String buildUrl) implements Serializable {
    public ReviewOptions {
        ignore = List.copyOf(ignore);
    }
}
