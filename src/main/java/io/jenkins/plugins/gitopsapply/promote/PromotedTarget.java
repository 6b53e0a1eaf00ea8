package io.jenkins.plugins.gitopsapply.promote;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.PastPromotion;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.RevertItem;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A target whose values are in Git.
 *
 * @param revertible the same commit with only the values that it changed; empty where no promotion set them
 * @param parent the commit before that one
 */
record PromotedTarget(
        TargetEdit edit,
        PromotedChange change,
        Optional<PromotedChange> revertible,
        String parent,
        List<String> previousImages) {
    static PromotedTarget pushed(TargetEdit edit, ConfigBranch branch, String commit, String parent) {
        List<ValueLocation> changed = edit.values().stream()
                .filter(ValueEdit::changes)
                .map(ValueEdit::location)
                .toList();
        return new PromotedTarget(
                edit,
                change(edit, branch, commit, edit.locations()),
                Optional.of(change(edit, branch, commit, changed)),
                parent,
                texts(edit.previousImages()));
    }

    /** For a run that makes no commit. It goes by the last promotion if that set these values, and else by the head. */
    static PromotedTarget found(
            TargetEdit edit,
            ConfigBranch branch,
            String head,
            Optional<PastPromotion> last,
            Function<JsonNode, Optional<Snapshot>> otherSources) {
        BranchHistory history = branch.history();
        Optional<PastPromotion> origin = last.filter(past -> edit.locations().stream()
                .allMatch(
                        value -> value.readIn(history.at(past.commit().id())).equals(value.readIn(history.at(head)))));
        PromotedChange change = change(
                edit,
                branch,
                origin.map(past -> history.arrival(head, past.commit())).orElse(head),
                edit.locations());
        // Taking a revert back would deploy the very values that failed.
        return origin.filter(past ->
                        !past.isRevert() && !valuesSetBy(past, edit, history).isEmpty())
                .map(past -> {
                    var before = new RepositoryEditor(history.at(past.parent()), otherSources);
                    List<ImageReference> previous = edit.images().stream()
                            .flatMap(image -> before.imageOf(edit.target().files(), image.name()).stream())
                            .toList();
                    List<ValueLocation> values = valuesSetBy(past, edit, history);
                    return new PromotedTarget(
                            edit,
                            change,
                            Optional.of(change(edit, branch, change.commit(), values)),
                            past.parent(),
                            texts(previous));
                })
                .orElseGet(() -> new PromotedTarget(edit, change, Optional.empty(), head, change.images()));
    }

    /** Those of this run's values that an earlier commit changed. Its other values are in no plan of this run. */
    private static List<ValueLocation> valuesSetBy(PastPromotion past, TargetEdit edit, BranchHistory history) {
        List<ValueLocation> set = past.values(history);
        // A run that replaces the folder also means the files that the commit deleted, which are no longer there to
        // list.
        if (edit.locations().stream().anyMatch(value -> value.key().isEmpty())) {
            return set;
        }
        Snapshot before = history.at(past.parent());
        Snapshot after = history.at(past.commit().id());
        return edit.locations().stream()
                .filter(value -> set.stream().anyMatch(value::overlaps)
                        && before.read(value.file()).isPresent()
                        && !value.readIn(before).equals(value.readIn(after)))
                .toList();
    }

    private static PromotedChange change(
            TargetEdit edit, ConfigBranch branch, String commit, List<ValueLocation> values) {
        return new PromotedChange(branch.address(), commit, values, texts(edit.images()), edit.unnamed());
    }

    static List<String> texts(List<ImageReference> images) {
        return images.stream().map(ImageReference::toString).toList();
    }

    /** @param live its wait; null where it has no cluster */
    Optional<RevertItem> revert(@Nullable PromotionWait live) {
        return revertible.map(
                own -> new RevertItem(edit.target().subject(), edit.identity(), own, parent, previousImages, live));
    }
}
