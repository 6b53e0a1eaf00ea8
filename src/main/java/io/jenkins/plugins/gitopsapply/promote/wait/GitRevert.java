package io.jenkins.plugins.gitopsapply.promote.wait;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.PushResult;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.host.request.Proposal;
import io.jenkins.plugins.gitopsapply.host.request.RequestHosts;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.promote.repository.PastPromotion;
import io.jenkins.plugins.gitopsapply.promote.repository.PromotionMessage;
import io.jenkins.plugins.gitopsapply.promote.repository.RequestBranch;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Recovery;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Recovers from a failed promotion with a {@link RevertWait}.
 *
 * @param pullRequest null unless the revert is a pull request; then all items are on one branch
 */
@JsonTypeName("git-revert")
@Restricted(NoExternalUse.class)
public record GitRevert(
        List<RevertItem> items,
        @Nullable BuildIdentity build,
        @Nullable MergeOptions pullRequest) implements Recovery {
    @Override
    public Optional<String> obstacle() {
        return items.isEmpty()
                ? Optional.of("no promotion's commit set these values, so there are no earlier ones to go back to.")
                : Optional.empty();
    }

    @Override
    public PollResult start(WaitCondition failed, Progress failure, PollContext context) {
        var revert = new RevertWait(
                this, failure.map(context.run().secrets()::mask), failed.subjects(), null, null, List.of());
        return new PollResult(revert, revert.describe("will be reverted", List.of()));
    }

    /** Pushes one commit to each branch, unless it is there already. Returns the revert of each item that has one. */
    Map<RevertItem, PromotedChange> push(PollContext context) {
        var reverts = new LinkedHashMap<RevertItem, PromotedChange>();
        items.stream()
                .collect(Collectors.groupingBy(item -> item.change().branch(), LinkedHashMap::new, Collectors.toList()))
                .forEach((address, ofBranch) -> reverts.putAll(
                        push(context.client(ConfigBranches.class).open(address), ofBranch, context.run())));
        return reverts;
    }

    private Map<RevertItem, PromotedChange> push(ConfigBranch branch, List<RevertItem> ofBranch, RunContext run) {
        BranchHistory history = branch.history();
        var restored = new LinkedHashMap<RevertItem, List<ValueEdit>>();
        PushResult pushed = branch.push(head -> restore(head, history, ofBranch, restored, run));
        var reverts = new LinkedHashMap<RevertItem, PromotedChange>();
        for (RevertItem item : ofBranch) {
            List<ValueEdit> edits = restored.getOrDefault(item, List.of());
            if (!edits.isEmpty()) {
                reverts.put(
                        item,
                        revertOf(
                                item,
                                pushed.ownCommit().orElse(pushed.head()),
                                edits.stream().map(ValueEdit::location).toList()));
                continue;
            }
            // After a restart, or an answer that was lost, the commit is there already.
            PastPromotion.since(item.change().commit(), item.identity(), history)
                    .filter(PastPromotion::isRevert)
                    .flatMap(past ->
                            past
                                    .narrowedTo(
                                            value -> item.change().values().stream()
                                                    .anyMatch(value::overlaps),
                                            history)
                                    .stream())
                    .findFirst()
                    .ifPresent(past -> reverts.put(
                            item, revertOf(item, history.arrival(pushed.head(), past.commit()), past.values(history))));
        }
        return reverts;
    }

    /** Opens the revert's pull request, or finds it again. Empty if it needs none, or nothing is left to restore. */
    Optional<ProposedChange> propose(Progress failure, PollContext context) {
        if (pullRequest == null) {
            return Optional.empty();
        }
        RunContext run = context.run();
        PromotedChange failed = items.get(0).change();
        ConfigBranch base = context.client(ConfigBranches.class).open(failed.branch());
        var restored = new LinkedHashMap<RevertItem, List<ValueEdit>>();
        CommitContent content = restore(base.head(), base.history(), items, restored, run);
        if (restored.isEmpty()) {
            return Optional.empty();
        }
        RequestHosts hosts = context.client(RequestHosts.class);
        Proposal proposal = RequestBranch.find(
                        base,
                        true,
                        items.stream().map(RevertItem::target).toList(),
                        items.stream()
                                .map(item ->
                                        item.identity() + " " + item.change().values())
                                .toList(),
                        hosts,
                        run)
                .push(content, build, "revert-" + failed.commit(), run.secrets());
        String description = "It restores the values from before a promotion that has failed:\n\n"
                + failure.explanation().cause().indent(4);
        return Optional.of(ProposedChange.of(
                proposal.open(description, RequestBranch.trailersNote(proposal), pullRequest, hosts, run),
                pullRequest,
                base,
                restored.values().stream()
                        .flatMap(List::stream)
                        .map(ValueEdit::location)
                        .distinct()
                        .toList()));
    }

    /** The revert of each item that has one in a pull request, once that is merged. */
    Map<RevertItem, PromotedChange> mergedAs(String commit, ProposedChange proposed) {
        var reverts = new LinkedHashMap<RevertItem, PromotedChange>();
        for (RevertItem item : items) {
            List<ValueLocation> values = item.change().values().stream()
                    .filter(proposed.values()::contains)
                    .toList();
            if (!values.isEmpty()) {
                reverts.put(item, revertOf(item, commit, values));
            }
        }
        return reverts;
    }

    /** @param restored is left with the edits of each item that still has the promoted values */
    private CommitContent restore(
            Snapshot head,
            BranchHistory history,
            List<RevertItem> ofBranch,
            Map<RevertItem, List<ValueEdit>> restored,
            RunContext run) {
        var editor = new RepositoryEditor(head, source -> Optional.empty());
        restored.clear();
        ofBranch.forEach(item -> restored.put(
                item,
                editor.restore(
                        history.at(item.parent()),
                        history.at(item.change().commit()),
                        item.change().values())));
        restored.values().removeIf(List::isEmpty);
        return commit(restored, editor.changedFiles(), run.secrets());
    }

    /** Where someone has changed some of the values since, the images that result are not known. */
    private static PromotedChange revertOf(RevertItem item, String commit, List<ValueLocation> values) {
        boolean whole = values.containsAll(item.change().values());
        return new PromotedChange(
                item.change().branch(), commit, values, whole ? item.previousImages() : List.of(), UnnamedImages.NONE);
    }

    private CommitContent commit(
            Map<RevertItem, List<ValueEdit>> restored, Map<String, FileContent> files, Secrets secrets) {
        var targets = new LinkedHashMap<String, PromotionMessage.TargetTrailers>();
        restored.forEach((item, edits) -> targets.merge(
                item.identity(),
                PromotionMessage.TargetTrailers.of(
                        item.change().images().stream()
                                .map(image -> ImageReference.parse(image).name())
                                .toList(),
                        edits),
                PromotionMessage.TargetTrailers::plus));
        String reverted = restored.keySet().stream()
                .map(item -> item.change().commit())
                .findFirst()
                .orElse("");
        String names = restored.keySet().stream()
                .map(item -> item.target().qualifiedName())
                .collect(joining(", "));
        return new PromotionMessage(targets, build, reverted)
                .commit(
                        "Revert the failed promotion " + Revisions.shortened(reverted) + " of " + names,
                        files,
                        secrets);
    }
}
