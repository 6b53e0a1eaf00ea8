package io.jenkins.plugins.gitopsapply.argocd.kind;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlannedChangeTest {
    private final Subject web = new Subject("Application", "web", null);

    @Test
    void cannotHoldAWriteThatItsChangeDoesNotShow() {
        List<Write> writes = List.of(WriteOrder.APPLICATIONS.write(web, () -> {}));
        Change none = Change.of(web, Change.Action.NONE, Comparison.SAME);
        Change another = Change.of(new Subject("Application", "db", null), Change.Action.UPDATE, Comparison.SAME);

        assertThatThrownBy(() -> new PlannedChange(none, "", writes)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> new PlannedChange(another, "", writes)).isInstanceOf(IllegalArgumentException.class);
    }
}
