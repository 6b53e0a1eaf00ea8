package io.jenkins.plugins.gitopsapply.argocd.preview;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An application's resources under a new spec.
 *
 * @param caveats what this way of rendering cannot show
 * @param commits those that were rendered, where a temporary copy tells them
 */
record Rendering(List<Rendered> resources, List<String> caveats, List<String> commits) {
    /** Adds, as dropped, the resources that the application has now and that these lack. */
    Rendering replacing(List<Rendered> current) {
        Set<ResourceId> kept = resources.stream().map(Rendered::id).collect(Collectors.toSet());
        Stream<Rendered> dropped =
                current.stream().filter(each -> !kept.contains(each.id())).map(Rendered::dropped);
        return new Rendering(Stream.concat(resources.stream(), dropped).toList(), caveats, commits);
    }

    /** Fails with the controller's words, if it could not render an application. */
    static void requireCompared(ApplicationState state) {
        state.errors().stream().findFirst().ifPresent(error -> {
            throw new Failure(error, "Mend the source or the spec.");
        });
    }
}
