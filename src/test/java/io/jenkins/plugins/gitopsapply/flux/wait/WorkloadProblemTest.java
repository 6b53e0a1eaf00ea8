package io.jenkins.plugins.gitopsapply.flux.wait;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadProblemTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            apps/v1 | Deployment | {replicas: 2} | {observedGeneration: 1, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]} | has not begun to roll out
            apps/v1 | Deployment | {replicas: 2} | {observedGeneration: 2, replicas: 3, updatedReplicas: 2, availableReplicas: 2} | still has old replicas
            apps/v1 | Deployment | {replicas: 0} | {observedGeneration: 2} | healthy
            apps/v1 | StatefulSet | {replicas: 3} | {observedGeneration: 2, readyReplicas: 3, updatedReplicas: 1} | has 1 of 3 replicas updated
            apps/v1 | StatefulSet | {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}} | {observedGeneration: 2, readyReplicas: 3, updatedReplicas: 1} | healthy
            apps/v1 | StatefulSet | {replicas: 3, updateStrategy: {type: OnDelete}} | {observedGeneration: 2, readyReplicas: 2} | has 2 of 3 replicas ready
            apps/v1 | DaemonSet | {} | {observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1} | has 1 of 2 Pods available
            batch/v1 | CronJob | {} | {} | healthy
            batch/v1 | Job | {} | {} | has not completed
            batch/v1 | Job | {} | {conditions: [{type: Failed, status: 'True', message: limit}]} | final: has failed: limit
            v1 | Pod | {} | {phase: Succeeded} | healthy
            argoproj.io/v1alpha1 | Rollout | {} | {observedGeneration: '1', phase: Healthy} | has not begun to roll out
            argoproj.io/v1alpha1 | Rollout | {} | {observedGeneration: '2', phase: Paused} | is Paused
            argoproj.io/v1alpha1 | Rollout | {} | {observedGeneration: '2', phase: Degraded, message: aborted} | final: has failed: aborted
            helm.toolkit.fluxcd.io/v2 | HelmRelease | {} | {observedGeneration: 1, conditions: [{type: Ready, status: 'True', observedGeneration: 1}]} | has not begun to roll out
            helm.toolkit.fluxcd.io/v2 | HelmRelease | {} | {observedGeneration: 1, conditions: [{type: Ready, status: 'False', message: no chart, observedGeneration: 2}]} | is not Ready: no chart
            helm.toolkit.fluxcd.io/v2 | HelmRelease | {} | {observedGeneration: 2, conditions: [{type: Stalled, status: 'True', message: retries}]} | final: has failed: retries
            example.com/v1 | Server | {} | {} | healthy
            """)
    void judgesEachKindAtItsCurrentGeneration(
            String apiVersion, String kind, String spec, String status, String expected) {
        JsonNode object =
                Cluster.tree("{apiVersion: %s, kind: %s, metadata: {name: web, generation: 2}, spec: %s, status: %s}"
                        .formatted(apiVersion, kind, spec, status));

        assertThat(WorkloadProblem.of(object)
                        .map(problem -> (problem.isFinal() ? "final: " : "") + problem.state())
                        .orElse("healthy"))
                .isEqualTo(expected);
    }
}
