package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.stream.Collectors;

/** The images that a Flux target's workloads name. */
record WorkloadImages(Workloads workloads) {
    List<ImageReference> running() {
        return images().running();
    }

    private LiveImages images() {
        return new LiveImages(
                workloads.objects().stream().map(WorkloadImages::specOf).toList());
    }

    private static JsonNode specOf(JsonNode object) {
        return Json.object().set("spec", object.path("spec"));
    }

    /** A chart's hooks are in no inventory, so for an image that no workload has, the release's own values count. */
    Progress check(Progress ready, List<String> promoted, JsonNode owner) {
        List<String> running = running().stream().map(ImageReference::name).toList();
        var withValues = new LiveImages(List.of(owner.at("/spec/values")));
        List<String> expected = promoted.stream()
                .filter(image -> running.contains(ImageReference.parse(image).name())
                        || withValues.check(ready, List.of(image)).state() != Progress.State.READY)
                .toList();
        Progress checked = images().check(ready, expected);
        return checked.state() == Progress.State.READY || workloads.unread().isEmpty()
                ? checked
                : checked.withDetail("The account may not read "
                        + workloads.unread().stream()
                                .map(Subject::toString)
                                .sorted()
                                .collect(Collectors.joining(", ")) + ".");
    }
}
