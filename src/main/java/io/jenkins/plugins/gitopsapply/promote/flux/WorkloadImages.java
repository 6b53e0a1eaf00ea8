package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PinnedImages;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The images that a Flux target's workloads name. */
record WorkloadImages(Workloads workloads) {
    List<ImageReference> running() {
        return images().running();
    }

    /** @param owner the object that has these workloads */
    PromotionTarget.ReleasedImages released(JsonNode owner) {
        return new PromotionTarget.ReleasedImages(
                running(),
                Stream.concat(Stream.of(owner), workloads.objects().stream())
                        .filter(object -> Json.text(object, "/kind").equals(FluxObject.HELM_RELEASE))
                        .flatMap(release -> RepositoryEditor.imagesInValues(release.at("/spec/values")).stream())
                        .filter(image -> image.hasVersion() && !runs(asRendered(image.toString())))
                        .toList());
    }

    /** The digests of Pods are often an admission webhook's, which follow the tag. */
    PinnedImages pinned() {
        return PinnedImages.of(images(object -> !Json.text(object, "/kind").equals("Pod")).running().stream());
    }

    private LiveImages images() {
        return images(object -> true);
    }

    private LiveImages images(Predicate<JsonNode> wanted) {
        return new LiveImages(workloads.objects().stream()
                .filter(wanted)
                .map(WorkloadImages::specOf)
                .toList());
    }

    private static JsonNode specOf(JsonNode object) {
        return Json.object().set("spec", object.path("spec"));
    }

    /** A chart's hooks are in no inventory, so for an image that no workload has, the release's own values count. */
    Progress check(Progress ready, List<String> promoted, PinnedImages before, JsonNode owner) {
        var values = new LiveImages(List.of(owner.at("/spec/values")));
        List<String> rendered = promoted.stream()
                .map(image -> values.has(image) ? asRendered(image) : image)
                .toList();
        List<String> expected = rendered.stream()
                .filter(image -> runs(image) || !values.has(image))
                .toList();
        Progress checked = before.check(images().check(ready, expected), expected, running());
        if (checked.state() == Progress.State.READY) {
            return images(object -> !Json.text(object, "/kind").equals(FluxObject.HELM_RELEASE))
                    .firstMissing(rendered)
                    .map(image -> LiveImages.withCaveat(
                            checked, "only Helm values name " + image + ", so no workload was seen to run it"))
                    .orElse(checked);
        }
        return workloads.unread().isEmpty()
                ? checked
                : checked.withDetail("The account may not read "
                        + workloads.unread().stream()
                                .map(Subject::toString)
                                .sorted()
                                .collect(Collectors.joining(", ")) + ".");
    }

    private boolean runs(String image) {
        return running().stream()
                .anyMatch(live -> live.hasName(ImageReference.split(image).name()));
    }

    /** A chart may put a registry of its own before the name that the values give. */
    private String asRendered(String image) {
        ImageReference given = ImageReference.split(image);
        return running().stream()
                .filter(live -> !runs(image) && live.name().endsWith("/" + given.name()))
                .findFirst()
                .map(live -> given.withName(live.name()).toString())
                .orElse(image);
    }
}
