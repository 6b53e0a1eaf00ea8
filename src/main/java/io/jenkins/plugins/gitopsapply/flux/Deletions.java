package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plans deletions and carries them out. An object is planned once, whatever the number of reasons for it to go. */
final class Deletions {
    private static final String FINALIZER = "finalizers.fluxcd.io";

    private final LiveCluster live;
    private final Guards guards;
    private final Set<String> planned = new HashSet<>();

    Deletions(LiveCluster live, Guards guards) {
        this.live = live;
        this.guards = guards;
    }

    /** Leaves the object's finalizers to their controllers. */
    Step delete(LiveObject object, List<String> notes) {
        return step(object, notes, () -> live.run(client -> client.delete(object.resource(), object.name())));
    }

    /** For an object whose controller goes too: takes off Flux's finalizer, and no one else's, then deletes. */
    Step releaseAndDelete(LiveObject object) {
        return step(
                object,
                List.of(),
                () -> live.run(client -> client.get(object.resource(), object.name())
                        .ifPresent(current -> {
                            var finalizers = new ArrayList<>(Json.strings(current.at("/metadata/finalizers")));
                            if (finalizers.remove(FINALIZER)) {
                                ObjectNode metadata =
                                        Metadata.preconditions(current).set("finalizers", Json.tree(finalizers));
                                client.patch(
                                        object.resource(),
                                        object.name(),
                                        Json.object().set("metadata", metadata));
                            }
                            client.delete(object.resource(), object.name());
                        })));
    }

    /** A controller that is still shutting down would put its finalizers back, and then prune. */
    Step awaitPods(String namespace, String selector) {
        Runnable wait = () -> live.await(
                "The Pods of Flux's controllers have not stopped",
                () -> live.list(Kinds.PODS.in(namespace), selector).stream()
                        .allMatch(pod -> Json.text(pod, "/status/phase").matches("Succeeded|Failed")));
        return Step.of(Step.Stage.AWAIT_PODS, wait);
    }

    private Step step(LiveObject object, List<String> notes, Runnable action) {
        if (!planned.add(object.uid())) {
            return Step.NOTHING;
        }
        guards.checkOwner(object.subject(), object.json());
        guards.requireRight(live, "delete", object.resource(), object.subject());
        Change change = Change.of(object.subject(), Change.Action.DELETE, Comparison.SAME);
        return Step.of(change.withNotes(notes), stage(object), action);
    }

    private static Step.Stage stage(LiveObject object) {
        return switch (object.kind()) {
            case Kinds.DEFINITION -> Step.Stage.REMOVE_DEFINITIONS;
            case Kinds.NAMESPACE -> Step.Stage.REMOVE_NAMESPACE;
            default -> object.isController() ? Step.Stage.REMOVE_CONTROLLERS : Step.Stage.REMOVE_OBJECTS;
        };
    }
}
