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
record RenderedApplication(List<RenderedResource> resources, List<String> caveats, List<String> commits) {
    /** Adds, as dropped, the resources that the application has now and that these lack. */
    RenderedApplication replacing(List<RenderedResource> current) {
        Set<ResourceId> kept = resources.stream().map(RenderedResource::id).collect(Collectors.toSet());
        Stream<RenderedResource> dropped =
                current.stream().filter(each -> !kept.contains(each.id())).map(RenderedResource::dropped);
        return new RenderedApplication(
                Stream.concat(resources.stream(), dropped).toList(), caveats, commits);
    }

    /** Fails with the controller's message, if it could not render an application. */
    static void requireCompared(ApplicationState state) {
        state.errors().stream().findFirst().ifPresent(error -> {
            throw new Failure(error, "Fix the source or the spec.");
        });
    }
}
