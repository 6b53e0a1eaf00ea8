package io.jenkins.plugins.gitopsapply.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PreparedPlanTest {
    private static final Subject CREATED = new Subject("File", "created", null);
    private static final Subject UNCHANGED = new Subject("File", "unchanged", null);

    private static PreparedPlan writing(Subject... subjects) {
        List<Change> changes = List.of(
                Change.of(CREATED, Change.Action.CREATE, Comparison.SAME),
                Change.of(UNCHANGED, Change.Action.NONE, Comparison.SAME));
        return new PreparedPlan(
                Plan.of("target", List.of(), changes),
                Optional.empty(),
                List.of(new Write(0, List.of(subjects), () -> {})),
                Optional::empty);
    }

    @Test
    void holdsOnlyWritesThatThePlanShows() {
        assertThat(writing(CREATED).writes()).hasSize(1);
        assertThatThrownBy(() -> writing(CREATED, UNCHANGED)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> writing(new Subject("File", "absent", null)))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> writing()).isInstanceOf(IllegalArgumentException.class);
    }
}
