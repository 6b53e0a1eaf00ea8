package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A plan and the means to carry it out.
 *
 * @param refusal why it must not be applied; the plan is still shown
 * @param pending gives, after the writes, a secret-free description of what is left to wait for, if anything
 */
public record Proposal(Plan plan, Optional<Failure> refusal, List<Write> writes, Supplier<Optional<JsonNode>> pending) {
    public Proposal {
        writes = List.copyOf(writes);
    }
}
