package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What a request would do to one Application or ApplicationSet. One thread fills it in. */
@Restricted(NoExternalUse.class)
public final class Finding {
    /** In the order in which a reviewer should see them. */
    public enum Effect {
        FAILED("failed to render"),
        DELETED("deleted"),
        ADDED("added"),
        CHANGED("changed"),
        NOT_EVALUATED("not evaluated"),
        NOT_COMPARABLE("not comparable"),
        UNCHANGED("unchanged");

        private final String words;

        Effect(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    private final Subject subject;
    private final JsonNode live;
    private final List<Remark> remarks = new ArrayList<>();
    private final List<ChildChange> children = new ArrayList<>();
    private JsonNode wanted;
    private Change.Action action = Change.Action.NONE;
    private List<Change> resources = List.of();
    private @Nullable String error;
    private boolean evaluated = true;
    private boolean comparable = true;

    /** @param live a missing node where it does not exist yet */
    Finding(Subject subject, JsonNode live) {
        this.subject = subject;
        this.live = live;
        this.wanted = live;
    }

    void declaredBy(List<ChildChange> parents) {
        parents.forEach(change -> remarks.add(change.remark()));
        parents.stream()
                .reduce(ChildChange::and)
                .filter(change -> change.action() != Change.Action.UPDATE
                        || change.after().isObject())
                .ifPresent(change -> {
                    action = change.action();
                    wanted = change.after();
                });
    }

    void remark(String sentence, Object... values) {
        remarks.add(Remark.of(sentence, values));
    }

    void notEvaluated(String sentence, Object... values) {
        evaluated = false;
        remark("Not evaluated: " + sentence, values);
    }

    void notComparable(List<String> secrets) {
        comparable = false;
        remark("Not comparable: Argo CD hides the values of %s, so a change to them does not show.", secrets);
    }

    void fail(String message) {
        error = message;
    }

    void show(List<Change> changes) {
        resources = List.copyOf(changes);
    }

    void add(ChildChange child) {
        children.add(child);
    }

    List<ChildChange> children() {
        return List.copyOf(children);
    }

    public Effect effect() {
        if (error != null) {
            return Effect.FAILED;
        }
        if (action == Change.Action.DELETE || action == Change.Action.CREATE) {
            return action == Change.Action.DELETE ? Effect.DELETED : Effect.ADDED;
        }
        if (action == Change.Action.UPDATE || !resources.isEmpty()) {
            return Effect.CHANGED;
        }
        return !evaluated ? Effect.NOT_EVALUATED : comparable ? Effect.UNCHANGED : Effect.NOT_COMPARABLE;
    }

    /** What is not known to stay as it is counts as an update. */
    public Change change() {
        Change.Action shown =
                action != Change.Action.NONE || effect() == Effect.UNCHANGED ? action : Change.Action.UPDATE;
        UnaryOperator<String> plain = UnaryOperator.identity();
        return Change.of(subject, shown, Comparison.SAME)
                .withPreview(resources)
                .withNotes(error().map(message -> "Failed to render: " + message).stream()
                        .toList())
                .withNotes(remarks.stream()
                        .map(remark -> remark.text(plain, plain))
                        .toList());
    }

    public Subject subject() {
        return subject;
    }

    public JsonNode live() {
        return live;
    }

    /** The object as it would be; a missing node where it is deleted, or is new and not known. */
    public JsonNode wanted() {
        return wanted;
    }

    public List<Change> resources() {
        return resources;
    }

    public List<Remark> remarks() {
        return List.copyOf(remarks);
    }

    /** Argo CD's message. */
    public Optional<String> error() {
        return Optional.ofNullable(error);
    }

    public boolean isEvaluated() {
        return evaluated;
    }

    public boolean isComparable() {
        return comparable;
    }
}
