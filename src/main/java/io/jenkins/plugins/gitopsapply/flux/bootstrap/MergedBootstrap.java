package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.plan.Applier;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Applies a bootstrap to the cluster once its pull request is merged. It plans again, since Flux may have applied a part
 * by then, and writes only if the new plan has nothing that the reviewed one did not show.
 *
 * @param goal names the objects that were proposed
 * @param shown a fingerprint of each change to the cluster that the plan showed, and of each of its fields
 */
@JsonTypeName("merged-bootstrap")
@Restricted(NoExternalUse.class)
public record MergedBootstrap(Subject subject, String knownHosts, String goal, Set<String> shown)
        implements WaitCondition {

    /** The plan's entry for all that happens to the cluster after the merge. */
    static Change planned(String namespace, List<Change> cluster) {
        List<Change> effective = cluster.stream()
                .filter(change -> change.action() != Change.Action.NONE)
                .toList();
        // A preview is no part of the digest, but a field is.
        var covered = new FieldChange(
                "/changes",
                NullNode.getInstance(),
                TextNode.valueOf(Digest.fingerprint(Json.tree(fingerprints(effective)))));
        return Change.of(new Subject("Flux", namespace, null), Change.Action.SYNC, Comparison.SAME)
                .withField(covered)
                .withPreview(effective)
                .withNotes(
                        List.of(
                                "These changes reach the cluster after the merge. The run applies them, and asks Flux to reconcile."));
    }

    static MergedBootstrap of(Change planned, Plan plan, String knownHosts) {
        return new MergedBootstrap(
                planned.subject(), knownHosts, plan.goals().get(0), fingerprints(planned.resources()));
    }

    private static Set<String> fingerprints(List<Change> changes) {
        var all = new TreeSet<String>();
        for (Change change : changes) {
            String title = change.action() + " " + change.subject();
            all.add(Digest.fingerprint(Json.tree(title)));
            change.fields().forEach(field -> all.add(Digest.fingerprint(Json.tree(List.of(title, field)))));
        }
        return all;
    }

    @Override
    public List<Subject> subjects() {
        return List.of(subject);
    }

    @Override
    public List<Subject> writes() {
        return subjects();
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return new PollResult(
                this,
                new Progress(subject, Progress.State.WAITING, "is not applied yet", List.of(), "Run again.", null));
    }

    @Override
    public PollResult poll(PollContext context) {
        RunContext run = context.run();
        PreparedPlan prepared =
                context.client(FluxBootstrap.class).afterMerge(knownHosts).plan(run.silent());
        prepared.refusal().ifPresent(refusal -> {
            throw refusal;
        });
        List<String> unplanned = prepared.plan().changes().stream()
                .filter(change ->
                        change.action() != Change.Action.NONE && !shown.containsAll(fingerprints(List.of(change))))
                .map(change -> "The apply would now " + change.action().word() + " " + change.subject() + ".")
                .toList();
        if (!unplanned.isEmpty() || !prepared.plan().goals().contains(goal)) {
            return new PollResult(
                    this,
                    new Progress(
                                    subject,
                                    Progress.State.FAILED,
                                    "was not applied, because Flux's files or the cluster changed during the review",
                                    unplanned,
                                    "The request is merged, and a running Flux applies it by itself. Run again to make a new plan.",
                                    null)
                            .withCode(ErrorCode.PLAN_CHANGED));
        }
        new Applier(prepared.plan(), prepared.writes()).apply(run.deadline(), change -> {});
        var applied = new Progress(subject, Progress.State.READY, "is applied to the cluster", List.of(), "", null);
        return prepared.condition()
                .get()
                .map(next -> next.poll(context))
                .map(rest -> new PollResult(
                        rest.next(), Progress.latest(List.of(applied), rest.progress()), rest.interval()))
                .orElseGet(() -> new PollResult(this, applied));
    }
}
