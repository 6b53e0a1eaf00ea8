package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PinnedImages;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadImagesTest {
    private static final Progress READY = new Progress(
            new Subject("HelmRelease", "web", "shop"), Progress.State.READY, "is Ready", List.of(), "", null);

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
        JsonNode release = Cluster.tree("spec: {values: {image: {repository: shop/web, tag: '42'}}}");

        Progress checked = workload(kind, spec).check(READY, List.of(promoted), PinnedImages.NONE, release);

        assertThat(checked.state()).isEqualTo(state);
        assertThat(checked.summary()).containsPattern(summary);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web:2   | Deployment | web:1@a | web:2@a | FAILED | web:2 still has the digest of web:1
            web:2   | Deployment | web:1@a | web:2@b | READY  | is Ready$
            web:2@a | Deployment | web:1@a | web:2@a | READY  | is Ready$
            web:2   | Pod        | web:1@a | web:2@a | READY  | is Ready$
            web:2   | Deployment | web:2@a | web:2@a | READY  | whose digest was not promoted
            """)
    void aNewTagMustNotKeepTheOldDigest(
            String promoted, String kind, String before, String after, Progress.State state, String summary) {
        UnaryOperator<String> whole = image -> image.replaceFirst("@(.)", "@sha256:" + "$1".repeat(64));
        PinnedImages pinned =
                workload(kind, "{image: '" + whole.apply(before) + "'}").pinned();

        Progress checked = workload(kind, "{image: '" + whole.apply(after) + "'}")
                .check(READY, List.of(whole.apply(promoted)), pinned, Json.object());

        assertThat(checked.state()).isEqualTo(state);
        assertThat(checked.summary()).containsPattern(summary);
    }

    private static WorkloadImages workload(String kind, String spec) {
        return new WorkloadImages(
                new Workloads(List.of(Cluster.tree("{kind: " + kind + ", spec: " + spec + "}")), List.of(), List.of()));
    }

    @Test
    void aHooksImageCountsOnlyByANameThatNoContainerHas() {
        LiveImages images = new LiveImages(List.of(Cluster.tree("spec: {image: 'redis:7'}")))
                .withHooks(Stream.of(Cluster.tree("['redis:6', 'migration:1']")));

        assertThat(images.running()).map(ImageReference::toString).containsExactly("redis:7", "migration:1");
    }

    @Test
    void noValuesNameAnImageThatHasNoVersion() {
        var values = new LiveImages(List.of(Json.object().put("image", "shop/web:2")));

        assertThat(values.has("shop/web:2")).isTrue();
        assertThat(values.has("shop/other")).isFalse();
        assertThat(values.firstMissing(List.of("shop/other"))).isEmpty();
    }
}
