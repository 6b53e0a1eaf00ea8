package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.PromoteOptions;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
    public List<ImageReference> runningImages() {
        return child.runningImages();
    }

    @Override
    public boolean isSyncedByHand() {
        return parent.isSyncedByHand();
    }

    /** The change has the child's name, since several children may have one parent. */
    @Override
    public Change plan(String head, boolean edited, PromoteOptions options, Problems problems) {
        Change ofParent = parent.plan(head, edited, options, problems);
        // The child does not read the branch, so its head says nothing of it.
        Change ofChild = child.plan("", edited, options, problems);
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

    @Override
    public Optional<PromotionWait> waitFor(PromotedChange change, PromoteOptions options) {
        return Optional.of(new DeclaredChildWait(
                parent.waitFor(change, options.syncPrune(), Soak.NONE),
                child.id(),
                child.id().page(child.server().pages()),
                options.syncPrune(),
                null,
                Soak.of(options.healthyFor())));
    }
}
