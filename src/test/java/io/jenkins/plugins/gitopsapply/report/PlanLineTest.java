package io.jenkins.plugins.gitopsapply.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlanLineTest {
    @Test
    void aLineIsColouredByItsSignAndNotByAHyphenOfItsText() {
        assertThat(PlanLine.of("""
                ~ update Application "web"
                     - unchanged
                        - unchanged, where a resource's signs would be
                    -  - old
                    +  - new
                    Note: - a note
                    - delete ConfigMap "shop/web"
                        -data: {}
                         - unchanged
                    + create ConfigMap "shop/api"
                        +data: {}

                > sync Application "api"
                    +at the first column again
                Plan: 1 to update."""))
                .map(line -> line.kind().name())
                .containsExactly(
                        "CHANGED", "OTHER", "OTHER", "REMOVED", "ADDED", "OTHER", "REMOVED", "REMOVED", "OTHER",
                        "ADDED", "ADDED", "OTHER", "CHANGED", "ADDED", "OTHER");
    }
}
