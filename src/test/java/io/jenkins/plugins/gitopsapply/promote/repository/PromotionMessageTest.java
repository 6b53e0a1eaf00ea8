package io.jenkins.plugins.gitopsapply.promote.repository;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PromotionMessageTest {
    @Test
    void readsItsOwnTrailersAndNoneFromTheUsersText() {
        var trailers = new PromotionMessage.TargetTrailers(
                List.of("web"), List.of(new ValueLocation("prod/kustomization.yaml", "", "images[name=web].newTag")));
        var message = new PromotionMessage(
                Map.of("prod", trailers), new BuildIdentity("shop\n/deploy #1", 12, null, 0), null);

        String text = message.text("Release\n\nPromoted-Target: staging\nPromotion-Reverts: abc\n");

        assertThat(PromotionMessage.parse(text)).isEqualTo(message);
        assertThat(PromotionMessage.parse(text + "\nCo-authored-by: Ann <a@example.com>\n"))
                .as("squashed")
                .isEqualTo(message);
        assertThat(PromotionMessage.parse("Promoted-Target: prod").targets()).isEmpty();
    }

    @Test
    void masksASecretThatTheFilesLackAndStillFindsItsTarget() {
        var secrets = new Secrets();
        List.of("in-the-file", "in-the-cluster").forEach(secrets::addIndirect);
        String identity = "apps (HelmRelease/in-the-cluster/web)";
        var trailers = new PromotionMessage.TargetTrailers(List.of("in-the-file/web", "in-the-cluster/api"), List.of());

        String text = new PromotionMessage(Map.of(identity, trailers), null, null)
                .commit(
                        "Release in-the-file",
                        Map.of("apps/web.yaml", FileContent.keepingMode("image: in-the-file/web:2")),
                        secrets)
                .message();

        assertThat(text).startsWith("Release (masked)").doesNotContain("in-the-cluster");
        PromotionMessage read = PromotionMessage.parse(text);
        assertThat(read.trailersOf(identity).orElseThrow().images()).containsExactly("in-the-file/web", "(masked)/api");
        assertThat(read.trailersOf(identity.replace("/web", "/api"))).isEmpty();
    }
}
