package io.jenkins.plugins.gitopsapply.promote;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.PushResult;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.PastPromotion;
import io.jenkins.plugins.gitopsapply.promote.repository.PromotionMessage;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one commit that a promotion makes on one branch, for all of its targets there. */
final class BranchPromotion {
    private final ConfigBranch branch;
    private final List<PromotionTarget> targets;
    private final EditPlan edits;
    private final Function<JsonNode, Optional<Snapshot>> otherSources;
    private final PromoteOptions options;
    private final RunContext context;
    private final EditedHead planned;

    /** Set by the push. */
    private volatile @Nullable PushResult pushed;

    /** The head that the pushed commit was made on. */
    private volatile EditedHead last;

    private List<PromotedTarget> outcome = List.of();

    BranchPromotion(
            ConfigBranch branch,
            List<PromotionTarget> targets,
            EditPlan edits,
            Function<JsonNode, Optional<Snapshot>> otherSources,
            PromoteOptions options,
            RunContext context) {
        this.branch = branch;
        this.targets = targets;
        this.edits = edits;
        this.otherSources = otherSources;
        this.options = options;
        this.context = context;
        this.planned = edit(branch.head());
        this.last = planned;
    }

    private EditedHead edit(Snapshot head) {
        var editor = new RepositoryEditor(head, otherSources);
        var untouched = new RepositoryEditor(head, otherSources);
        var problems = new Problems();
        var made = new ArrayList<TargetEdit>();
        for (PromotionTarget target : targets) {
            try {
                made.add(edits.apply(target, editor, untouched, branch));
            } catch (Failure e) {
                if (e.explanation().code() != ErrorCode.INVALID_INPUT) {
                    throw e;
                }
                Explanation why = e.explanation();
                problems.add(target.subject() + ": " + why.cause()
                        + why.details().stream().map(line -> " " + line).collect(joining()) + " " + why.remedy());
            }
        }
        problems.throwIfAny();
        return new EditedHead(head, made, editor.changedFiles(), editor);
    }

    ConfigBranch branch() {
        return branch;
    }

    List<PromotionTarget> targets() {
        return targets;
    }

    List<TargetEdit> planned() {
        return planned.edits();
    }

    Set<String> editedFiles() {
        return planned.files().keySet();
    }

    List<Change> fileChanges(Function<String, Subject> label) {
        return FileChanges.of(planned.head(), planned.editor(), planned.values(), label, context.secrets());
    }

    /** Why the commit must not be made: an older build never overwrites what a later one of its job has set. */
    Optional<Failure> refusal() {
        return planned.edits().stream()
                .filter(edit -> edit.changes() && options.build() != null)
                .flatMap(edit -> lastPromotion(edit)
                        .filter(past -> past.isByBuildAfter(options.build(), context.secrets()))
                        .map(past -> new Failure(
                                ErrorCode.SUPERSEDED,
                                edit.target().subject() + " was superseded: the later build "
                                        + past.message().build() + " has set these values in commit "
                                        + Revisions.shortened(past.commit().id()) + ".",
                                "Nothing was pushed. Start a new build if this change is still wanted."))
                        .stream())
                .findFirst();
    }

    private Optional<PastPromotion> lastPromotion(TargetEdit edit) {
        return PastPromotion.of(edit.identity(), branch.history())
                .filter(past -> past.touches(edit.locations()))
                .findFirst();
    }

    /** Whether this very build made the commit, before Jenkins restarted. */
    boolean isPushedByThisBuild() {
        return editedFiles().isEmpty()
                && planned.edits().stream()
                        .flatMap(edit -> lastPromotion(edit).stream())
                        .anyMatch(past -> past.isBy(options.build(), context.secrets()));
    }

    void push() {
        PushResult result = branch.push(head -> {
            EditedHead now = head.revision().equals(planned.head().revision()) ? planned : redo(head);
            last = now;
            return content(now);
        });
        pushed = result;
        context.log()
                .event(result.ownCommit()
                        .map(commit -> "Pushed " + Revisions.shortened(commit) + " to " + branch.address() + "."
                                + branch.commitPage(commit)
                                        .map(page -> " " + page)
                                        .orElse(""))
                        .orElse("Someone else has just pushed the same change to " + branch.address() + "."));
    }

    /** The commit that the plan shows. */
    CommitContent content() {
        return content(planned);
    }

    private CommitContent content(EditedHead now) {
        // Quoting a tag such as 1.10 changes a file, and no value.
        List<TargetEdit> changing =
                now.edits().stream().filter(TargetEdit::changes).toList();
        return commit(changing.isEmpty() ? now.edits() : changing, now.files());
    }

    /** In place of {@link #push}: that commit is on the branch of a pull request. */
    void proposedAs(String commit) {
        pushed = new PushResult(planned.head().revision().orElseThrow(), Optional.of(commit));
    }

    /** The edits on a newer head. They must replace no value but those that the plan showed. */
    private EditedHead redo(Snapshot head) {
        EditedHead now = edit(head);
        Set<ValueEdit> shown = Set.copyOf(planned.values());
        now.values().stream()
                .filter(value -> value.changes() && !shown.contains(value))
                .findFirst()
                .ifPresent(value -> {
                    throw new Failure(
                            ErrorCode.SUPERSEDED,
                            "This promotion was superseded: someone changed " + value.location() + " on "
                                    + branch.address() + " after the plan was made.",
                            "Nothing was pushed. Run again if this change is still wanted.");
                });
        if (context.options().expectPlan() != null
                && options.waits()
                && !now.files().isEmpty()) {
            new ManualSyncs(() -> targets)
                    .unapproved(head, head.changedPaths(planned.head()))
                    .ifPresent(cause -> {
                        throw new Failure(ErrorCode.PLAN_CHANGED, cause, "Nothing was pushed. Plan again.");
                    });
        }
        return now;
    }

    private CommitContent commit(List<TargetEdit> changing, Map<String, FileContent> files) {
        var trailers = new LinkedHashMap<String, PromotionMessage.TargetTrailers>();
        changing.forEach(
                edit -> trailers.merge(edit.identity(), edit.trailers(), PromotionMessage.TargetTrailers::plus));
        String reverts = changing.stream()
                .flatMap(edit -> edits.reverted(edit.target()).stream())
                .findFirst()
                .orElse(null);
        return new PromotionMessage(trailers, options.build(), reverts)
                .commit(requireNonNullElse(options.message(), edits.describe(changing)), files, context.secrets());
    }

    /** The commit of each target; none while the commit is still to be pushed. */
    synchronized List<PromotedTarget> outcome() {
        if (outcome.isEmpty()) {
            outcome = findOutcome();
        }
        return outcome;
    }

    private List<PromotedTarget> findOutcome() {
        PushResult result = pushed;
        if (result == null && !editedFiles().isEmpty()) {
            return List.of();
        }
        String head = result == null ? planned.head().revision().orElseThrow() : result.head();
        Optional<String> own = Optional.ofNullable(result).flatMap(PushResult::ownCommit);
        return last.edits().stream()
                .map(edit -> own.isPresent() && edit.changes()
                        ? PromotedTarget.pushed(
                                edit, branch, own.get(), last.head().revision().orElseThrow())
                        : PromotedTarget.found(edit, branch, head, lastPromotion(edit), otherSources))
                .toList();
    }

    private record EditedHead(
            Snapshot head, List<TargetEdit> edits, Map<String, FileContent> files, RepositoryEditor editor) {
        List<ValueEdit> values() {
            return edits.stream().flatMap(edit -> edit.values().stream()).toList();
        }
    }
}
