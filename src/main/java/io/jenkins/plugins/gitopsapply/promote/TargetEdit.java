package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.PromotionMessage;
import java.util.List;

/**
 * What a promotion does to the files of one target, on one head of its branch.
 *
 * @param values all that must hold afterwards, also those that do already
 * @param images the promoted images, as the files name them afterwards
 * @param previousImages as they named them before
 */
record TargetEdit(
        PromotionTarget target,
        List<ValueEdit> values,
        List<ImageReference> images,
        List<ImageReference> previousImages) {
    boolean changes() {
        return values.stream().anyMatch(ValueEdit::changes);
    }

    List<ValueLocation> locations() {
        return values.stream().map(ValueEdit::location).distinct().toList();
    }

    String identity() {
        return target.files().identity();
    }

    PromotionMessage.TargetTrailers trailers() {
        return PromotionMessage.TargetTrailers.of(
                images.stream().map(ImageReference::name).toList(), values);
    }
}
