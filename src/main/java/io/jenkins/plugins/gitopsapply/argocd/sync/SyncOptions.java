package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The sync options that decide whether a resource is pruned or deleted: its own, or else its Application's. */
@Restricted(NoExternalUse.class)
public final class SyncOptions {

    private final List<String> defaults;

    private SyncOptions(List<String> ofApplication, ServerInfo server) {
        // Before 3.4, only a resource's own options count.
        this.defaults = ServerInfo.isBefore(server.version(), 3, 4) ? List.of() : List.copyOf(ofApplication);
    }

    public static SyncOptions of(JsonNode application, SyncParameters parameters, ServerInfo server) {
        return new SyncOptions(parameters.over(application), server);
    }

    /**
     * Why an option, such as {@code Prune=false}, holds for a live resource, if it does.
     *
     * @param resource a missing node where it cannot be read
     */
    public Optional<String> reason(String option, JsonNode resource) {
        String name = option.substring(0, option.indexOf('=') + 1);
        Optional<String> own = first(name, annotationValues(resource, "argocd.argoproj.io/sync-options"));
        return own.or(() -> first(name, defaults.stream()))
                .filter(option::equals)
                .map(found -> (own.isPresent() ? "it has " : "its application has ") + found);
    }

    private static Optional<String> first(String name, Stream<String> options) {
        return options.filter(option -> option.startsWith(name)).findFirst();
    }

    public static Stream<String> annotationValues(JsonNode resource, String annotation) {
        return Stream.of(resource.at("/metadata/annotations")
                        .path(annotation)
                        .asText()
                        .split(","))
                .map(String::strip);
    }
}
