package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.promote.wait.GitRevert;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWaits;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one promotion: a commit on each branch, and what follows for each target. */
record PromotionPlanner(PromoteOperation request, RunContext context) {
    PreparedPlan plan() {
        List<PromotionTarget> targets = request.findTargets(context);
        TargetSelection from = request.edits().from();
        var edits = new EditPlan(
                request.edits(),
                from == null
                        ? null
                        : from.findBeside(request.targets(), targets.get(0), context)
                                .get(0));
        if (request.edits().files() != null && targets.size() > 1) {
            throw Failure.invalid(
                    argument("files") + " replaces the folder of one target, but " + targets.size() + " were selected.",
                    "Name one.");
        }
        var branches = new TargetBranches(request.git(), context);
        List<BranchPromotion> commits = branches.group(targets).entrySet().stream()
                .map(each -> new BranchPromotion(
                        each.getKey(), each.getValue(), edits, branches::read, request.options(), context))
                .toList();

        Optional<ProposedPromotion> proposed = proposed(commits);

        var problems = new Problems();
        var changes = new ArrayList<Change>();
        var plans = new HashMap<Subject, PromotionTarget.TargetPlan>();
        var edited = new LinkedHashMap<BranchPromotion, List<Subject>>();
        for (BranchPromotion commit : commits) {
            List<Change> files = fileChanges(commit, commits.size() > 1);
            files.forEach(file -> changes.add(file.withNotes(
                            proposed.map(ProposedPromotion::note).stream().toList())
                    .withProposed(proposed.isPresent())));
            if (!files.isEmpty()) {
                edited.put(commit, files.stream().map(Change::subject).toList());
            }
            commit.targets().forEach(target -> problems.collect(() -> target.checkEdits(commit.editedFiles())));
            String head = commit.branch().head().revision().orElseThrow();
            Parallel.map(
                            commit.planned(),
                            edit -> edit.target().plan(head, edit.changes(), request.options(), problems))
                    .forEach(planned -> {
                        plans.put(planned.change().subject(), planned);
                        changes.add(planned.change());
                    });
        }
        Plan plan = plan(commits, edits, changes);
        UnaryOperator<Report> outputs = report -> report.withPromotions(commits.stream()
                .flatMap(PromotionPlanner::promotions)
                .map(promotion -> proposed.map(each -> each.link(promotion)).orElse(promotion))
                .toList());
        var writes = new ArrayList<Write>();
        edited.forEach((commit, files) -> writes.add(new Write(
                0,
                files,
                () -> proposed.ifPresentOrElse(each -> each.open(outputs.apply(reportOf(plan))), commit::push))));
        return new PreparedPlan(
                plan,
                commits.stream()
                        .flatMap(commit -> refusal(commit).stream())
                        .findFirst()
                        .or(problems::failure)
                        .or(() -> proposed.filter(
                                        any -> context.options().action().writes())
                                .flatMap(each -> each.prepare(edits))),
                writes,
                () -> {
                    PromotionWaits waits = waits(
                            commits.stream()
                                    .flatMap(commit -> commit.outcome().stream())
                                    .toList(),
                            plans);
                    return proposed.map(each -> each.condition(waits)).orElseGet(waits::condition);
                },
                outputs);
    }

    private Optional<ProposedPromotion> proposed(List<BranchPromotion> commits) {
        MergeOptions options = request.options().pullRequest();
        if (options == null) {
            return Optional.empty();
        }
        if (commits.size() > 1) {
            throw Failure.invalid(
                    argument("pullRequest") + " opens one request, but the targets follow several branches: "
                            + commits.stream()
                                    .map(commit -> commit.branch().address().toString())
                                    .collect(joining(", "))
                            + ".",
                    "Promote each branch's targets in a step of their own.");
        }
        return commits.stream().findFirst().map(commit -> new ProposedPromotion(commit, options, request, context));
    }

    private Report reportOf(Plan plan) {
        return Report.started(RunAction.PLAN, context.options().label())
                .withPlan(plan)
                .ended(Outcome.SUCCEEDED, null);
    }

    private List<Change> fileChanges(BranchPromotion commit, boolean severalBranches) {
        if (commit.editedFiles().isEmpty()) {
            return List.of();
        }
        String prefix = severalBranches
                ? GitUrl.repositoryOf(commit.branch().address().url()) + "@"
                        + commit.branch().address().branch() + ":"
                : "";
        Map<String, List<Subject>> readers =
                request.targets().otherReaders(commit.targets(), commit.branch(), commit.editedFiles(), context);
        return commit.fileChanges(path -> new Subject("File", prefix + path, null)).stream()
                .map(change -> change.withNotes(
                        readersNote(readers.getOrDefault(change.name().substring(prefix.length()), List.of()))))
                .toList();
    }

    private static List<String> readersNote(List<Subject> readers) {
        return readers.isEmpty()
                ? List.of()
                : List.of("This file is also read by "
                        + readers.stream().map(Subject::toString).sorted().collect(joining(", ")) + ".");
    }

    /** A plan may be made with a credential that cannot push. */
    private Optional<Failure> refusal(BranchPromotion commit) {
        try {
            if (context.options().action().writes()
                    && (!commit.editedFiles().isEmpty() || request.options().revertOnFailure())) {
                commit.branch().checkMayPush();
            }
        } catch (Failure e) {
            return Optional.of(e);
        }
        return commit.refusal();
    }

    private Plan plan(List<BranchPromotion> commits, EditPlan edits, List<Change> changes) {
        Plan plan = Plan.of(
                commits.stream()
                        .map(commit -> commit.branch().address().toString())
                        .collect(joining(" and ")),
                commits.stream()
                        .flatMap(commit -> commit.planned().stream())
                        .flatMap(edit -> edits.goal(edit, context.secrets()))
                        .toList(),
                changes);
        // After a restart, what is left of the approved plan is its sync, which alone would have another digest.
        String approved = context.options().expectPlan();
        boolean resumed = approved != null
                && plan.goals().stream().anyMatch(approved::startsWith)
                && commits.stream().allMatch(commit -> commit.editedFiles().isEmpty())
                && commits.stream().anyMatch(BranchPromotion::isPushedByThisBuild);
        return resumed ? new Plan(plan.target(), changes, requireNonNull(approved), plan.goals(), plan.bound()) : plan;
    }

    private PromotionWaits waits(List<PromotedTarget> promoted, Map<Subject, PromotionTarget.TargetPlan> plans) {
        PromoteOptions options = request.options();
        if (!options.waits()) {
            return PromotionWaits.NONE;
        }
        Function<PromotedTarget, Optional<PromotionWait>> live =
                target -> requireNonNull(plans.get(target.edit().target().subject()))
                        .waitFor()
                        .apply(target.change());
        return new PromotionWaits(
                promoted.stream().map(live).flatMap(Optional::stream).toList(),
                options.checks() != Checks.NONE,
                options.revertOnFailure()
                        ? new GitRevert(
                                promoted.stream()
                                        .flatMap(target ->
                                                target.revert(live.apply(target).orElse(null)).stream())
                                        .toList(),
                                options.build(),
                                options.pullRequest())
                        : null);
    }

    private static Stream<Promotion> promotions(BranchPromotion commit) {
        List<PromotedTarget> outcome = commit.outcome();
        return outcome.isEmpty()
                ? commit.planned().stream()
                        .map(edit ->
                                promotion(edit, commit.branch(), null, PromotedTarget.texts(edit.previousImages())))
                : outcome.stream()
                        .map(target -> promotion(
                                target.edit(), commit.branch(), target.change().commit(), target.previousImages()));
    }

    private static Promotion promotion(
            TargetEdit edit, ConfigBranch branch, @Nullable String commit, List<String> previousImages) {
        return new Promotion(
                edit.target().subject(),
                edit.target().page().orElse(null),
                branch.address().url(),
                branch.address().branch(),
                commit,
                Optional.ofNullable(commit).flatMap(branch::commitPage).orElse(null),
                PromotedTarget.texts(edit.images()),
                previousImages);
    }
}
