package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.selection.RollbackOperation;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.OnFailure;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredArgoCdWaitTest {
    private final RunState state = Promised.openWhole(Json.parse(Promised.read("1/checkpoint.json")), RunState.class);
    private final List<WaitCondition> conditions = open(state.pending()).conditions();

    private static AllOf open(JsonNode stored) {
        var connection = new ArgoCdConnection(
                new Endpoint("http://127.0.0.1", Tls.DEFAULT, Map.of(), null),
                new ArgoCdLogin.TokenLogin("unused"),
                false);
        var operation = new RollbackOperation(
                connection, new ApplicationSelection(List.of("web"), null), null, null, false, DeployOptions.NONE);
        return (AllOf) WaitCondition.read(operation.migrateWait(stored), operation);
    }

    private JsonNode stored(String type) {
        return Json.items(state.pending().path("watches"))
                .filter(watch -> Json.text(watch, "/type").equals(type))
                .findFirst()
                .orElseThrow();
    }

    private <T> T only(Class<T> type) {
        assertThat(conditions).filteredOn(type::isInstance).hasSize(1);
        return conditions.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aStateOfFormat1IsThatOfAWait() {
        assertThat(state.phase()).isEqualTo(RunPhase.WAIT);
        assertThat(conditions).hasSameSizeAs(state.pending().path("watches"));
    }

    @Test
    void singleConditionsOpenWhole() {
        Promised.checkWhole(stored("deploy"), only(DeployWait.class));
        Promised.checkWhole(stored("rollback"), only(RollbackWait.class));
        Promised.checkWhole(stored("deletion"), only(DeletionWait.class));
        Promised.checkWhole(stored("generation"), only(GenerationWait.class));
        assertThat(only(DeployWait.class).goal().spec().matches(Cluster.tree(Promised.read("1/application.yaml"))))
                .isTrue();
    }

    @Test
    void aGuardedDeployBecomesADeployWithARecovery() {
        Promised.checkWhole(
                stored("guarded-deploy").path("deploy"), only(OnFailure.class).attempt());
        assertThat(only(OnFailure.class).recovery()).isEqualTo(new RollbackToHistory(3));
    }

    @Test
    void aWaitForChildrenBecomesASequence() {
        ObjectNode children = stored("children").deepCopy();
        Promised.checkWhole(children.remove("parent"), only(Sequence.class).first());
        Promised.checkWhole(children, only(Sequence.class).then());
    }
}
