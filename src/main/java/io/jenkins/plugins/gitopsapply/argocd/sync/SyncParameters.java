package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is special about one sync.
 *
 * @param revision what to sync in place of the spec's targetRevision
 * @param options sync options that are added to the Application's own
 * @param resources the only resources to sync; none means all
 */
public record SyncParameters(
        @Nullable String revision, List<String> options, List<ResourceId> resources, Set<Trait> traits) {
    public static final SyncParameters PLAIN = new SyncParameters(null, List.of(), List.of(), Set.of());

    public SyncParameters {
        options = List.copyOf(options);
        resources = List.copyOf(resources);
        traits = Set.copyOf(traits);
    }

    public SyncParameters with(Trait trait, boolean wanted) {
        Set<Trait> more = new HashSet<>(traits);
        more.add(trait);
        return wanted ? new SyncParameters(revision, options, resources, more) : this;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether the application may rightly be OutOfSync after it. */
    public boolean partial() {
        return revision != null || !resources.isEmpty();
    }

    boolean selects(JsonNode resource) {
        return resources.isEmpty() || resources.contains(ResourceId.of(resource));
    }

    /** Adds itself to the body of a sync request. */
    public void addTo(ObjectNode request, JsonNode application) {
        if (revision != null) {
            request.put("revision", revision);
        }
        resources.forEach(resource -> request.withArrayProperty("resources").add(Json.tree(resource)));
        if (!options.isEmpty()) {
            // A request's options replace the spec's, which would lose CreateNamespace and the like.
            over(application).forEach(request.putObject("syncOptions").putArray("items")::add);
        }
    }

    /** Has a sync request name these revisions, one for each source. */
    public static void pin(ObjectNode request, JsonNode application, List<String> revisions) {
        for (int i = 0; i < revisions.size(); i++) {
            if (application.at("/spec/sources").isEmpty()) {
                request.put("revision", revisions.get(i));
            } else {
                request.withArrayProperty("revisions").add(revisions.get(i));
                request.withArrayProperty("sourcePositions").add(i + 1);
            }
        }
    }

    /** The application's sync options, with these added. */
    List<String> over(JsonNode application) {
        var byName = new LinkedHashMap<String, String>();
        Stream.concat(Json.strings(application.at("/spec/syncPolicy/syncOptions")).stream(), options.stream())
                .forEach(option -> byName.put(option.replaceFirst("=.*", ""), option));
        return List.copyOf(byName.values());
    }

    /** These names are stored while a Pipeline waits. */
    public enum Trait {
        /** Terminate this run's sync at a timeout or an abort. */
        TERMINATE,
        /** Sync although nothing is out of sync. */
        EVEN_IF_SYNCED,
        /** It is no failure if the application goes away, as when its parent prunes it. */
        SKIP_IF_DELETED,
        /** End an auto-sync of another source or commit, which would otherwise retry for minutes. */
        DISPLACE_AUTO_SYNC
    }
}
