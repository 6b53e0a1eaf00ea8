package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadImagesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop/web:42 | Pod         | {image: 'docker.io/shop/web:41'}                 | FAILED | no live resource has the image
            shop/web:42 | Pod         | {image: 'r.test/shop/web:41'}                    | FAILED | no live resource has the image
            shop/web:42 | Pod         | {image: 'docker.io/shop/web:41', a: web, b: '42'} | FAILED | no live resource has the image
            shop/web:42 | Pod         | {image: 'docker.io/shop/web:42'}                 | READY  | is Ready$
            shop/web:42 | Pod         | {image: 'r.test/shop/web:42'}                    | READY  | is Ready$
            shop/web:42 | Pod         | {image: 'workshop/web:41'}                       | READY  | only Helm values name shop/web:42
            shop/web:42 | HelmRelease | {values: {image: 'shop/web:42'}}                 | READY  | only Helm values name shop/web:42
            shop/web    | Pod         | {image: 'shop/web:1.16.0'}                       | READY  | is Ready$
            shop/web:$V | Pod         | {image: 'shop/web:1.16.0'}                       | READY  | is Ready$
            """)
    void theValuesOfAReleaseCountOnlyForAnImageThatNoWorkloadRuns(
            String promoted, String kind, String spec, Progress.State state, String summary) {
        var workloads =
                new Workloads(List.of(Cluster.tree("{kind: " + kind + ", spec: " + spec + "}")), List.of(), List.of());
        var ready = new Progress(
                new Subject("HelmRelease", "web", "shop"), Progress.State.READY, "is Ready", List.of(), "", null);
        JsonNode release = Cluster.tree("spec: {values: {image: {repository: shop/web, tag: '42'}}}");

        Progress checked = new WorkloadImages(workloads).check(ready, List.of(promoted), release);

        assertThat(checked.state()).isEqualTo(state);
        assertThat(checked.summary()).containsPattern(summary);
    }
}
