package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One plan or apply, beside what Kubernetes held before and after it. */
record ObservedRun(RunResult result, Map<ModelObject, StoredObject> before, Map<ModelObject, StoredObject> after) {
    static ObservedRun of(ModelState state, Supplier<RunResult> run) {
        Map<ModelObject, StoredObject> before = state.read();
        RunResult result = run.get();
        state.settle();
        return new ObservedRun(result, before, state.read());
    }

    boolean succeeded() {
        return result.report().outcome() == Outcome.SUCCEEDED;
    }

    StoredObject before(ModelObject object) {
        return requireNonNull(before.get(object));
    }

    StoredObject after(ModelObject object) {
        return requireNonNull(after.get(object));
    }

    Set<ModelObject> written() {
        return those(object -> !before(object).isUnchangedIn(after(object)));
    }

    /** Those that were deleted, whether or not they were made again. */
    Set<ModelObject> lost() {
        return those(object -> before(object).exists()
                && !before(object).uid().equals(after(object).uid()));
    }

    /** The plan's changes, and the applications that it lists under a set. */
    Set<ModelObject> planned() {
        return those(object -> changes(object).findAny().isPresent()
                || result.report().effective().stream()
                        .flatMap(change -> change.fields().stream())
                        .anyMatch(field -> field.path().equals("/applications/" + object.name)));
    }

    /** Those of which the plan says that it cannot tell whether they differ. Only a hidden password excuses that. */
    Set<ModelObject> unverified() {
        return those(object -> changes(object).anyMatch(Change::unverified)
                && after(object).content().contains("password="));
    }

    Stream<Change> changes(ModelObject object) {
        return result.report().effective().stream()
                .filter(change ->
                        change.kind().equals(object.kind) && change.name().equals(object.name));
    }

    private Set<ModelObject> those(Predicate<ModelObject> test) {
        return before.keySet().stream().filter(test).collect(Collectors.toCollection(HashSet::new));
    }

    @Override
    public String toString() {
        return result.console() + "\n" + requireNonNullElse(result.report().error(), "");
    }
}
