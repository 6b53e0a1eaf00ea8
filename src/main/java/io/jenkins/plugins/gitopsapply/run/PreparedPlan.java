package io.jenkins.plugins.gitopsapply.run;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.plan.Applier;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A plan and the means to carry it out. It cannot hold a write that the plan does not show.
 *
 * @param refusal why it must not be applied; the plan is still shown
 * @param condition gives, after the writes, what is left to wait for, if anything
 * @param outputs adds to a report, before the writes and after them, what the run has found or made
 */
@Restricted(NoExternalUse.class)
public record PreparedPlan(
        Plan plan,
        Optional<Failure> refusal,
        List<Write> writes,
        Supplier<Optional<WaitCondition>> condition,
        UnaryOperator<Report> outputs) {

    public PreparedPlan {
        writes = List.copyOf(writes);

        Set<Subject> changing = plan.changes().stream()
                .filter(change -> change.action() != Change.Action.NONE)
                .map(Change::subject)
                .collect(toSet());
        for (Write write : writes) {
            if (write.subjects().isEmpty() || !changing.containsAll(write.subjects())) {
                throw new IllegalArgumentException("The plan shows no change for a write of " + write.subjects());
            }
        }
    }

    public PreparedPlan(
            Plan plan, Optional<Failure> refusal, List<Write> writes, Supplier<Optional<WaitCondition>> condition) {
        this(plan, refusal, writes, condition, UnaryOperator.identity());
    }

    /**
     * @param objects what a read has found, with secrets masked
     * @param table the same for people, if one was asked for
     */
    public static PreparedPlan ofFindings(String target, List<JsonNode> objects, @Nullable String table) {
        return new PreparedPlan(
                Plan.of(target, List.of(), List.of()),
                Optional.empty(),
                List.of(),
                Optional::empty,
                report -> report.withObjects(objects, table));
    }

    Applier applier() {
        return new Applier(plan, writes);
    }

    /** Throws if the plan must not be applied. */
    void check(RunOptions options) {
        if (refusal.isPresent()) {
            throw refusal.get();
        }
        String expected = options.expectPlan();
        if (expected != null && !plan.matchesApproved(expected)) {
            throw new Failure(
                    ErrorCode.PLAN_CHANGED,
                    "The plan is no longer the one that was approved (" + expected + "): " + plan.difference(expected)
                            + ".",
                    "Nothing was written. Review the plan above, and if it is right, pass its digest as "
                            + argument("expectPlan") + ".");
        }
    }
}
