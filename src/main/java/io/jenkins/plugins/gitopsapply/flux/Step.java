package io.jenkins.plugins.gitopsapply.flux;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;

/** Some changes of a plan, and the writes that carry them out. */
record Step(List<Change> changes, List<Write> writes) {
    static final Step NOTHING = new Step(List.of(), List.of());

    /** A change that does nothing gets no write. */
    static Step of(Change change, Stage stage, Runnable action) {
        return of(List.of(change), stage, action);
    }

    static Step of(List<Change> changes, Stage stage, Runnable action) {
        List<Subject> subjects = changes.stream()
                .filter(change -> change.action() != Change.Action.NONE)
                .map(Change::subject)
                .toList();
        return new Step(changes, subjects.isEmpty() ? List.of() : List.of(stage.write(subjects, action)));
    }

    /** Work between writes that changes nothing itself. */
    static Step of(Stage stage, Runnable action) {
        return new Step(List.of(), List.of(stage.write(List.of(), action)));
    }

    /** Names an object that is left alone, and says why. */
    static Step untouched(Subject subject, String note) {
        return new Step(
                List.of(Change.of(subject, Change.Action.NONE, Comparison.SAME).withNotes(List.of(note))), List.of());
    }

    static Step all(List<Step> steps) {
        return new Step(
                steps.stream().flatMap(step -> step.changes.stream()).toList(),
                steps.stream().flatMap(step -> step.writes.stream()).toList());
    }

    /** The order of writes. */
    enum Stage {
        /** Git comes first, so that a running Flux never undoes what is applied. */
        PUSH,
        DEFINITIONS,
        SUPPORT,
        BINDINGS,
        CONTROLLERS,
        CUSTOM_RESOURCES,

        /** With the controllers gone first, nothing is left to prune the workloads. */
        REMOVE_CONTROLLERS,
        AWAIT_PODS,
        REMOVE_OBJECTS,
        REMOVE_DEFINITIONS,
        REMOVE_NAMESPACE,
        REMOVE_FILES;

        Write write(List<Subject> subjects, Runnable action) {
            return new Write(List.of(values()).indexOf(this), subjects, action);
        }
    }
}
