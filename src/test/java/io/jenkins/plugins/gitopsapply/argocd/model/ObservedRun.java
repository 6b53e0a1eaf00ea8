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
    static ObservedRun of(ModelState world, Supplier<RunResult> run) {
        Map<ModelObject, StoredObject> before = world.read();
        RunResult result = run.get();
        world.settle();
        return new ObservedRun(result, before, world.read());
    }

    boolean succeeded() {
        return result.report().outcome() == Outcome.SUCCEEDED;
    }

    StoredObject before(ModelObject specimen) {
        return requireNonNull(before.get(specimen));
    }

    StoredObject after(ModelObject specimen) {
        return requireNonNull(after.get(specimen));
    }

    Set<ModelObject> written() {
        return those(specimen -> !before(specimen).isUnchangedIn(after(specimen)));
    }

    /** Those that were deleted, whether or not they were made again. */
    Set<ModelObject> lost() {
        return those(specimen -> before(specimen).exists()
                && !before(specimen).uid().equals(after(specimen).uid()));
    }

    /** The plan's changes, and the applications that it lists under a set. */
    Set<ModelObject> planned() {
        return those(specimen -> changes(specimen).findAny().isPresent()
                || result.report().effective().stream()
                        .flatMap(change -> change.fields().stream())
                        .anyMatch(field -> field.path().equals("/applications/" + specimen.name)));
    }

    /** Those of which the plan says that it cannot tell whether they differ. Only a hidden password excuses that. */
    Set<ModelObject> unverified() {
        return those(specimen -> changes(specimen).anyMatch(Change::unverified)
                && after(specimen).content().contains("password="));
    }

    private Stream<Change> changes(ModelObject specimen) {
        return result.report().effective().stream()
                .filter(change ->
                        change.kind().equals(specimen.kind) && change.name().equals(specimen.name));
    }

    private Set<ModelObject> those(Predicate<ModelObject> test) {
        return before.keySet().stream().filter(test).collect(Collectors.toCollection(HashSet::new));
    }

    @Override
    public String toString() {
        return result.console() + "\n" + requireNonNullElse(result.report().error(), "");
    }
}
