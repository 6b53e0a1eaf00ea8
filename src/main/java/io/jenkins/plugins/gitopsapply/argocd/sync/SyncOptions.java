package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The sync options that decide whether a resource is pruned or deleted: its own, or else its Application's. */
public final class SyncOptions {
    /** Before 3.4, only a resource's own options count. */
    private static final Pattern WITHOUT_DEFAULTS = Pattern.compile("v?(2|3\\.[0-3])\\..*");

    private final List<String> defaults;

    private SyncOptions(List<String> ofApplication, ServerInfo server) {
        this.defaults = WITHOUT_DEFAULTS.matcher(server.version()).matches() ? List.of() : List.copyOf(ofApplication);
    }

    public static SyncOptions of(JsonNode application, SyncParameters order, ServerInfo server) {
        return new SyncOptions(order.over(application), server);
    }

    /**
     * Why an option, such as {@code Prune=false}, holds for a live resource, if it does.
     *
     * @param resource a missing node where it cannot be read
     */
    public Optional<String> reason(String option, JsonNode resource) {
        String name = option.substring(0, option.indexOf('=') + 1);
        return first(name, annotationValues(resource, "argocd.argoproj.io/sync-options"))
                .map(own -> "it has " + own)
                .or(() -> first(name, defaults.stream()).map(shared -> "its application has " + shared))
                .filter(reason -> reason.endsWith(" " + option));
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
