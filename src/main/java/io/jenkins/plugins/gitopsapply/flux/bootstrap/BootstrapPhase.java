package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.ArrayList;
import java.util.List;

/** Some changes of a plan, the writes that carry them out, and what must hold before those. */
record BootstrapPhase(List<Change> changes, List<Write> writes, List<Precondition> preconditions) {
    static final BootstrapPhase NOTHING = new BootstrapPhase(List.of(), List.of(), List.of());

    /** A change that does nothing gets no write. */
    static BootstrapPhase of(Change change, Stage stage, Runnable action) {
        return of(List.of(change), stage, action);
    }

    static BootstrapPhase of(List<Change> changes, Stage stage, Runnable action) {
        List<Subject> subjects = changes.stream()
                .filter(change -> change.action() != Change.Action.NONE)
                .map(Change::subject)
                .toList();
        return new BootstrapPhase(
                changes,
                subjects.isEmpty() ? List.of() : List.of(new Write(stage.position(), subjects, action)),
                List.of());
    }

    /** @param check throws or waits, and writes nothing */
    static BootstrapPhase before(Stage stage, Runnable check) {
        return new BootstrapPhase(List.of(), List.of(), List.of(new Precondition(stage, check)));
    }

    /** Names an object that is left alone, and says why. */
    static BootstrapPhase untouched(Subject subject, String note) {
        Change change = Change.of(subject, Change.Action.NONE, Comparison.SAME).withNotes(List.of(note));
        return new BootstrapPhase(List.of(change), List.of(), List.of());
    }

    static BootstrapPhase all(List<BootstrapPhase> phases) {
        return new BootstrapPhase(
                phases.stream().flatMap(phase -> phase.changes.stream()).toList(),
                phases.stream().flatMap(phase -> phase.writes.stream()).toList(),
                phases.stream().flatMap(phase -> phase.preconditions.stream()).toList());
    }

    boolean changed() {
        return !writes.isEmpty();
    }

    BootstrapPhase withNote(Subject subject, String note) {
        List<Change> noted = changes.stream()
                .map(change -> change.subject().equals(subject) ? change.withNotes(List.of(note)) : change)
                .toList();
        return new BootstrapPhase(noted, writes, preconditions);
    }

    /** A run that pushes for review leaves the cluster alone, but its reviewers must know what will be deleted. */
    BootstrapPhase postponed(String note) {
        return all(changes.stream()
                .filter(change -> change.action() == Change.Action.DELETE)
                .map(change -> untouched(change.subject(), note))
                .toList());
    }

    /** The writes, each of which first checks the preconditions of its stage that have not been checked yet. */
    List<Write> guardedWrites() {
        var open = new ArrayList<>(preconditions);
        return writes.stream()
                .map(write -> new Write(write.stage(), write.subjects(), () -> {
                    synchronized (open) {
                        List<Precondition> due = open.stream()
                                .filter(each -> each.stage().position() <= write.stage())
                                .toList();
                        Parallel.forEach(due, each -> each.check().run());
                        open.removeAll(due);
                    }
                    write.action().run();
                }))
                .toList();
    }

    /** Must hold before any write of this stage or a later one. */
    record Precondition(Stage stage, Runnable check) {}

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

        /** A push that is rejected then leaves all that an apply needs to bring the controllers back. */
        REMOVE_FILES,
        REMOVE_OBJECTS,
        REMOVE_DEFINITIONS,
        REMOVE_NAMESPACE,
        OPEN_REQUEST;

        static final Stage FIRST = PUSH;

        int position() {
            return List.of(values()).indexOf(this);
        }
    }
}
