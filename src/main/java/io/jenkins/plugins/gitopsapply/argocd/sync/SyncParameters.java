package io.jenkins.plugins.gitopsapply.argocd.sync;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What is special about one sync.
 *
 * @param revision what to sync in place of the spec's targetRevision
 * @param options sync options that are added to the Application's own
 * @param resources the only resources to sync; none means all
 * @param retry null for the Application's own
 */
@Restricted(NoExternalUse.class)
public record SyncParameters(
        @Nullable String revision,
        List<String> options,
        List<ResourceId> resources,
        Set<Trait> traits,
        @Nullable SyncRetry retry) {
    public static final SyncParameters PLAIN = new SyncParameters(null, List.of(), List.of(), Set.of());

    private static final List<Trait> METHODS = List.of(Trait.FORCE, Trait.REPLACE, Trait.APPLY_ONLY);

    public SyncParameters {
        options = List.copyOf(options);
        resources = List.copyOf(resources);
        traits = Set.copyOf(traits);
    }

    public SyncParameters(
            @Nullable String revision, List<String> options, List<ResourceId> resources, Set<Trait> traits) {
        this(revision, options, resources, traits, null);
    }

    public SyncParameters with(Trait trait, boolean wanted) {
        Set<Trait> more = new HashSet<>(traits);
        more.add(trait);
        return wanted ? new SyncParameters(revision, options, resources, more, retry) : this;
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether it applies resources in a way that auto-sync does not, and so may succeed where that fails. */
    public boolean hasOwnMethod() {
        return !Collections.disjoint(traits, METHODS);
    }

    /** For the sync that takes this one back. What could not be patched one way cannot be patched the other way either. */
    public SyncParameters forRollback() {
        return new SyncParameters(
                        null,
                        List.of(),
                        List.of(),
                        traits.stream().filter(METHODS::contains).collect(Collectors.toSet()))
                .with(Trait.DISPLACE_AUTO_SYNC, true);
    }

    /** A plan's notes on how it is carried out. */
    public List<String> methodNotes() {
        var notes = new ArrayList<String>();
        if (has(Trait.REPLACE)) {
            notes.add(
                    has(Trait.FORCE)
                            ? "Force and replace: every resource that is synced is deleted and created again, even one that has not changed."
                            : "Replace: each resource is replaced as a whole, and loses the fields that others have set.");
        } else if (has(Trait.FORCE)) {
            notes.add("Force: a resource that cannot be patched is deleted and created again.");
        }
        if (has(Trait.APPLY_ONLY)) {
            notes.add("Apply only: no hooks run.");
        }
        Optional.ofNullable(retry).map(SyncRetry::describe).ifPresent(notes::add);
        return notes;
    }

    /** What a plan's digest covers of that. It is empty for an ordinary sync, so that those digests stay as they are. */
    public String methodDigest() {
        return METHODS.stream().filter(this::has).map(trait -> " " + trait).collect(joining())
                + (retry == null ? "" : " retry " + retry.limit() + " " + retry.backoff());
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
        if (has(Trait.FORCE) || has(Trait.APPLY_ONLY)) {
            request.putObject("strategy")
                    .putObject(has(Trait.APPLY_ONLY) ? "apply" : "hook")
                    .put("force", has(Trait.FORCE));
        }
        if (retry != null) {
            request.set("retryStrategy", retry.strategy());
        }
        if (!options.isEmpty() || has(Trait.REPLACE)) {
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
        if (has(Trait.REPLACE)) {
            byName.put("Replace", "Replace=true");
        }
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
        DISPLACE_AUTO_SYNC,
        FORCE,
        REPLACE,
        APPLY_ONLY
    }
}
