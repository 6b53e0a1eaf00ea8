package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.run.RunState;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredArgoCdWaitTest {
    @Test
    void everySortOfWaitOpensWholeAndKnowsItsSpec() {
        RunState checkpoint = Promised.openWhole(Json.parse(Promised.read("1/checkpoint.json")), RunState.class);

        List<Watch> watches =
                Promised.openWhole(checkpoint.pending(), Watches.class).watches();

        assertThat(watches)
                .<Class<?>>extracting(Watch::getClass)
                .containsExactlyInAnyOrder(Watch.class.getPermittedSubclasses());
        assertThat(((DeployWait) watches.get(0))
                        .goal()
                        .spec()
                        .matches(Cluster.tree(Promised.read("1/application.yaml"))))
                .isTrue();
    }
}
