package io.jenkins.plugins.gitopsapply.argocd.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.model.Declaration.Declarer;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Someone who acts on one object after an apply has made its plan, and before its first write.
 *
 * @param planned what the apply means to do with that object
 * @param rival the owner that does not run the apply
 */
record SecondWriter(
        ModelObject object, Change.Action planned, Act act, Declarer rival, ModelState state, RandomEdits edits) {

    /** Empty where the plan changes nothing that someone else could change without a controller undoing it. */
    static Optional<SecondWriter> against(ObservedRun plan, Declarer owner, ModelState state, RandomEdits edits) {
        List<SecondWriter> choices = state.all().stream()
                .filter(object -> plan.before(object).set().isEmpty())
                .flatMap(object -> plan.changes(object)
                        .flatMap(change -> Stream.of(Act.values())
                                .filter(act -> act.fits(object, change.action()))
                                .map(act -> new SecondWriter(
                                        object, change.action(), act, owner.otherOwner(), state, edits))))
                .toList();
        // Deletions are rare in a plan, and do the most harm.
        List<SecondWriter> deletions = choices.stream()
                .filter(each -> each.planned == Change.Action.DELETE)
                .toList();
        return choices.isEmpty()
                ? Optional.empty()
                : Optional.of(edits.pick(deletions.isEmpty() ? choices : deletions));
    }

    /** Runs the apply, and observes it from the moment when this writer is done. */
    ObservedRun interrupt(ManifestRun apply) {
        var between = new HashMap<ModelObject, StoredObject>();
        RunResult result = apply.when("Digest:", () -> {
                    write();
                    state.settle();
                    between.putAll(state.read());
                })
                .apply();
        state.settle();
        assertThat(between)
                .as(
                        "what the second writer left%n%s%n%s",
                        result.console(), result.report().error())
                .isNotEmpty();
        return new ObservedRun(result, between, state.read());
    }

    private void write() {
        switch (act) {
            case EDIT -> edits.writeByHand(object);
            case DELETE -> edits.deleteByHand(object);
            case ADOPT ->
                ManifestRun.given(state.manifest(object))
                        .unvalidated()
                        .owner(state.name(rival))
                        .with(ApplyOptions.Switch.ADOPT)
                        .apply()
                        .succeeded();
        }
    }

    /** Only an apply that nobody approved may put its declared values over an edit, and only where it has an owner. */
    boolean mustBeKept(boolean approved) {
        return act != Act.EDIT || approved || planned == Change.Action.DELETE || !object.hasOwner();
    }

    @Override
    public String toString() {
        return "a second writer does " + act + " to " + object + ", which is planned for " + planned;
    }

    enum Act {
        EDIT,
        DELETE,
        ADOPT;

        /** To adopt a set with its next manifest would change its applications too. */
        boolean fits(ModelObject object, Change.Action planned) {
            return switch (this) {
                case EDIT -> true;
                case DELETE -> planned != Change.Action.CREATE;
                case ADOPT -> object.hasOwner() && !object.is("ApplicationSet");
            };
        }
    }
}
