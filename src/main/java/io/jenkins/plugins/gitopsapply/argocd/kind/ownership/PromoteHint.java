package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The way out of a refusal to change an Application that a set or a parent manages: the call that changes Git instead. */
@Restricted(NoExternalUse.class)
public final class PromoteHint {
    private PromoteHint() {}

    public static String toRevert(Subject application) {
        return call(application, "revert: true", "--revert");
    }

    /** Empty unless the change sets a Kustomize image. */
    static Optional<String> toSetImage(Subject application, JsonNode live, JsonNode desired) {
        return images(desired)
                .filter(image -> images(live).noneMatch(image::equals))
                .findFirst()
                .map(image -> image.substring(image.indexOf('=') + 1))
                .map(image -> call(application, "image: '" + image + "'", "--image " + image));
    }

    private static Stream<String> images(JsonNode application) {
        return ApplicationState.writtenSources(application.path("spec")).stream()
                .flatMap(source -> Json.strings(source.at("/kustomize/images")).stream());
    }

    private static String call(Subject application, String arguments, String flags) {
        String name = application.qualifiedName();
        return "To do this in Git, use `gitopsPromote application: '" + name + "', " + arguments
                + "` or `gitops-apply promote " + name + " " + flags + "`.";
    }
}
