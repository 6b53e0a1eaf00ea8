package io.jenkins.plugins.gitopsapply.promote.repository;

import static org.assertj.core.api.Assertions.assertThat;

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
}
