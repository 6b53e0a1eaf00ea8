package io.jenkins.plugins.gitopsapply.argocd.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Changes an object without losing what others write at the same moment. The change is made on a fresh read, and made again if the store's precondition fails. Outside core mode no precondition is atomic, so a watch that was opened beforehand shows
 * the versions that the write replaced unseen, and their changes are restored.
 */
@Restricted(NoExternalUse.class)
public final class GuardedWrite {
    private static final int MOST_NAMED = 10;

    private final ObjectStore store;
    private final ArgoCdClient client;
    private final RunContext context;
    private final VersionWatch watch;

    private GuardedWrite(ObjectStore store, ArgoCdClient client, VersionWatch watch) {
        this.store = store;
        this.client = client;
        this.context = client.context();
        this.watch = watch;
    }

    /**
     * Retries what is transient.
     *
     * @param edit gives the whole object to save in place of a live one, or nothing where that is as wanted, and throws
     *     where it must not be written. It is asked again for each newer version, and must have no other effect.
     * @return empty if nothing had to be written
     */
    public static Optional<Result> apply(
            ObjectStore store, ArgoCdClient client, Function<JsonNode, Optional<ObjectNode>> edit) {
        try (VersionWatch watch = client.context().retry().call(store::watch)) {
            var guard = new GuardedWrite(store, client, watch);
            return guard.write(edit, Set.of())
                    .map(written -> new Result(
                            written.sent(),
                            written.saved(),
                            client.core() ? written.saved() : guard.mergeOverwritten(written, edit)));
        }
    }

    /** @param toRestore for a repair, the paths that it is about, whether or not they differ */
    private Optional<Attempt> write(Function<JsonNode, Optional<ObjectNode>> edit, Set<List<String>> toRestore) {
        var unanswered = new ArrayList<Attempt>();
        return context.retry().call(() -> {
            JsonNode live = store.read();
            if (live.isMissingNode()) {
                throw new Failure(
                        store.subject() + " was deleted, or moved to another project, after the plan was made.",
                        "Plan again.");
            }
            Optional<Attempt> applied = unanswered.stream()
                    .flatMap(each -> find(each, live).stream())
                    .findFirst();
            return applied.or(() -> edit.apply(live).map(object -> {
                Collection<List<String>> paths =
                        toRestore.isEmpty() ? ObjectFields.of(object).differences(ObjectFields.of(live)) : toRestore;
                ObjectNode sent = client.core() ? object : IntendedChanges.mark(object, paths);
                unanswered.add(new Attempt(live, sent, MissingNode.getInstance()));
                return new Attempt(live, sent, store.write(live, sent, !toRestore.isEmpty()));
            }));
        });
    }

    /** The version that an attempt wrote although its answer was lost. */
    private Optional<Attempt> find(Attempt attempt, JsonNode live) {
        return watch.between(attempt.base(), live).stream()
                .flatMap(List::stream)
                .filter(version -> IntendedChanges.markOn(version).equals(IntendedChanges.markOn(attempt.sent())))
                .findFirst()
                .map(version -> new Attempt(attempt.base(), attempt.sent(), version));
    }

    /** Makes the object what it would be if this write had come after those that it overwrote, and returns that. */
    private JsonNode mergeOverwritten(Attempt written, Function<JsonNode, Optional<ObjectNode>> edit) {
        Map<List<String>, JsonNode> lost = overwritten(written);
        if (lost.isEmpty()) {
            return written.saved();
        }
        ObjectFields theirs = ObjectFields.of(written.base()).with(lost);
        ObjectFields saved = ObjectFields.of(written.saved());
        Optional<ObjectFields> both;
        try {
            both = edit.apply(theirs.in(written.base())).map(ObjectFields::of);
        } catch (Failure refusal) {
            restore(theirs, saved.differences(theirs), written);
            throw new Failure(
                            refusal.explanation().cause(),
                            List.of("Another writer changed " + names(lost.keySet())
                                    + " at the same moment. This run's write was undone."),
                            refusal.explanation().remedy())
                    .causedBy(refusal);
        }
        ObjectFields wanted = both.orElse(theirs);
        List<List<String>> replaced = lost.keySet().stream()
                .filter(path -> wanted.get(path).equals(saved.get(path)))
                .toList();
        if (!replaced.isEmpty()) {
            context.log()
                    .warn("Another writer changed " + names(replaced) + " of " + store.subject()
                            + " just before this run did. This run's values replace that change.");
        }
        restore(
                wanted,
                saved.differences(wanted).stream()
                        .filter(path -> both.isEmpty() || lost.containsKey(path))
                        .toList(),
                written);
        return wanted.in(written.saved());
    }

    /** What the versions that a write replaced unseen were meant to set, and that write did not keep. */
    private Map<List<String>, JsonNode> overwritten(Attempt write) {
        Optional<List<JsonNode>> versions = watch.between(write.base(), write.saved());
        if (versions.isEmpty()) {
            checkWithoutWatch(write);
            return Map.of();
        }
        ObjectFields written = ObjectFields.of(write.saved());
        List<JsonNode> others = versions.get().stream()
                .takeWhile(version -> !IntendedChanges.markOn(version).equals(IntendedChanges.markOn(write.sent())))
                .toList();
        Map<List<String>, JsonNode> meant =
                IntendedChanges.of(write.base(), others, written.values().keySet());
        meant.entrySet().removeIf(each -> each.getValue().equals(written.get(each.getKey())));
        return meant;
    }

    /** A set's generation counts the changes of its spec. An Application's counts those of its status too. */
    private void checkWithoutWatch(Attempt write) {
        String generation = "/metadata/generation";
        if (write.saved().at(generation).asLong() <= write.base().at(generation).asLong() + 1) {
            return;
        }
        if (store instanceof ApplicationSetStore) {
            throw new Failure(
                    store.subject()
                            + " was saved, but that overwrote a spec which another writer had saved at the same moment.",
                    "Find out who else writes it, and make that change again.");
        }
        context.log()
                .warn(
                        "Argo CD's watch did not answer, so it is not known whether saving " + store.subject()
                                + " overwrote a change made at the same moment. Let the gateway pass /api/v1/stream/ on without buffering.");
    }

    /** A repair can itself overwrite another writer, so this goes on until one has not. */
    private void restore(ObjectFields wanted, List<List<String>> paths, Attempt cause) {
        var toRestore = new LinkedHashMap<List<String>, JsonNode>();
        paths.forEach(path -> toRestore.put(path, wanted.get(path)));
        try {
            for (Attempt last = cause; !toRestore.isEmpty(); ) {
                JsonNode since = last.saved();
                Optional<Attempt> repair = write(live -> repaired(live, since, toRestore), toRestore.keySet());
                if (repair.isPresent()) {
                    context.log()
                            .event("Restored " + names(toRestore.keySet()) + " of " + store.subject()
                                    + ", which another writer changed at the same moment");
                    last = repair.get();
                    toRestore.clear();
                    toRestore.putAll(overwritten(last));
                }
            }
        } catch (Failure e) {
            String loss = "Saving " + store.subject() + " overwrote another writer's change to "
                    + names(toRestore.keySet()) + ", and it could not be restored.";
            if (e instanceof Deadline.Aborted) {
                context.log().warn(loss);
                throw e;
            }
            throw new Failure(loss, List.of(e.explanation().cause()), "Make that change again.").causedBy(e);
        }
    }

    /**
     * Drops from {@code toRestore} what someone has meant to set since. A value that is only right by chance is written all
     * the same: a writer who read before it came back would otherwise remove it, and not know that anything was lost.
     */
    private Optional<ObjectNode> repaired(JsonNode live, JsonNode since, Map<List<String>, JsonNode> toRestore) {
        List<JsonNode> later = watch.between(since, live).orElse(List.of(live));
        toRestore
                .keySet()
                .removeAll(IntendedChanges.of(since, later, List.copyOf(toRestore.keySet()))
                        .keySet());
        return toRestore.isEmpty()
                ? Optional.empty()
                : Optional.of(ObjectFields.of(live).with(toRestore).in(live));
    }

    private static String names(Collection<List<String>> paths) {
        return ShortList.inSentence(paths, MOST_NAMED, ObjectFields::name);
    }

    /**
     * @param saved what Argo CD made of {@code sent}
     * @param settled the same, with what was restored
     */
    public record Result(ObjectNode sent, JsonNode saved, JsonNode settled) {}

    /** @param base the version that was read for it */
    private record Attempt(JsonNode base, ObjectNode sent, JsonNode saved) {}
}
