package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.PromotionMessage;
import io.jenkins.plugins.gitopsapply.promote.wait.UnnamedImages;
import java.util.List;
import java.util.Set;

/**
 * What a promotion does to the files of one target, on one head of its branch.
 *
 * @param values all that must hold afterwards, also those that do already
 * @param images the promoted images, as the files name them afterwards
 * @param previousImages as they named them before
 * @param secretPlaces each {@code FILE:KEY} of {@code set} whose place in its file makes the value a secret
 */
record TargetEdit(
        PromotionTarget target,
        List<ValueEdit> values,
        List<ImageReference> images,
        List<ImageReference> previousImages,
        UnnamedImages unnamed,
        Set<String> secretPlaces) {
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
