package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.PromoteOptions;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An Application whose own manifest is edited, in the folder of the parent application that declares it. */
record DeclaredChild(ApplicationTarget child, ApplicationTarget parent) implements PromotionTarget {
    @Override
    public Subject subject() {
        return child.subject();
    }

    @Override
    public SourceFiles files() {
        return parent.files();
    }

    @Override
    public Optional<GitSource> source() {
        return parent.source();
    }

    @Override
    public Optional<String> page() {
        return child.page();
    }

    @Override
    public ReleasedImages releasedImages() {
        return child.releasedImages();
    }

    @Override
    public boolean isSyncedByHand() {
        return parent.isSyncedByHand();
    }

    @Override
    public TargetPlan plan(String head, boolean edited, PromoteOptions options, Problems problems) {
        ApplicationTarget.PlannedDeploy ofParent = parent.planDeploy(head, edited, options, problems);
        // The child does not read the branch, so its head says nothing of it.
        Change ofChild = child.planDeploy("", edited, options, problems).change();
        return new TargetPlan(
                combined(ofParent.change(), ofChild), change -> Optional.of(waitFor(change, ofParent.sync(), options)));
    }

    /** It has the child's name, since several children may have one parent. */
    private Change combined(Change ofParent, Change ofChild) {
        Change change = (ofParent.action() == Change.Action.SYNC ? ofChild.withAction(Change.Action.SYNC) : ofChild)
                .withNotes(List.of("Its parent, " + parent.subject() + ", is deployed first."))
                .withNotes(ofParent.notes().stream()
                        .map(note -> "The parent: " + note)
                        .toList());
        for (FieldChange field : ofParent.fields()) {
            change = change.withField(field);
        }
        return ofParent.resources().isEmpty()
                ? change
                : change.withPreview(Stream.concat(change.resources().stream(), ofParent.resources().stream())
                        .toList());
    }

    private PromotionWait waitFor(PromotedChange change, @Nullable PlannedSync sync, PromoteOptions options) {
        return new DeclaredChildWait(
                parent.waitFor(change, sync, options.syncPrune(), Soak.NONE),
                child.id(),
                child.id().page(child.server().pages()),
                options.syncPrune(),
                null,
                Soak.of(options.healthyFor()));
    }
}
