package io.jenkins.plugins.gitopsapply.kube;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A collection of the API, such as the Secrets of one namespace.
 *
 * @param namespace null for a kind that has none, or to list across all of them
 */
@Restricted(NoExternalUse.class)
public record ApiResource(
        String apiVersion, String plural, @Nullable String namespace) {
    public static ApiResource of(String apiVersion, String plural) {
        return new ApiResource(apiVersion, plural, null);
    }

    public ApiResource in(@Nullable String value) {
        return new ApiResource(apiVersion, plural, value);
    }

    /** Empty for the core group. */
    public String group() {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    /** The path's segments, with more for a name and a subresource. */
    public String[] path(String... more) {
        var segments = new ArrayList<String>();
        segments.add(group().isEmpty() ? "api" : "apis");
        segments.addAll(List.of(apiVersion.split("/")));
        if (namespace != null) {
            segments.addAll(List.of("namespaces", namespace));
        }
        segments.add(plural);
        segments.addAll(List.of(more));
        return segments.toArray(String[]::new);
    }
}
