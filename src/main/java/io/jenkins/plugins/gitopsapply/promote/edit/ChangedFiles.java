package io.jenkins.plugins.gitopsapply.promote.edit;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LinkedPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Tells, for the files of one snapshot, which Applications a change cannot reach. It is for one thread. */
@Restricted(NoExternalUse.class)
public final class ChangedFiles {
    /** They decide what a checkout has in other files. */
    private static final Set<String> CHECKOUT_SETTINGS = Set.of(".gitattributes", ".gitmodules", ".lfsconfig");

    private final RepositoryFiles files;
    /** Empty where the change can reach anything. */
    private final Optional<Set<String>> paths;

    public ChangedFiles(Snapshot snapshot, List<String> changed) {
        this.files = new RepositoryFiles(snapshot);
        // Argo CD renders nothing from a commit in which any link leaves the repository.
        boolean reachesAll = changed.stream()
                .anyMatch(path -> snapshot.isLink(path) || CHECKOUT_SETTINGS.contains(RepositoryPaths.name(path)));
        this.paths = reachesAll ? Optional.empty() : new LinkedPaths(snapshot.symbolicLinks()).leadingTo(changed);
        snapshot.prefetch(
                snapshot.walk("").stream().filter(ChangedFiles::namesOtherFiles).toList());
    }

    private static boolean namesOtherFiles(String path) {
        String name = RepositoryPaths.name(path);
        return RepositoryFiles.isKustomization(path)
                || SourceFolder.isOverrideFile(name)
                || name.equals(RepositoryFiles.CHART)
                || name.equals(ReachableFiles.REQUIREMENTS);
    }

    /** @param isInSnapshot whether a source names the snapshot's repository and branch */
    public boolean mayReach(JsonNode application, Predicate<JsonNode> isInSnapshot) {
        // A plugin may pick an application by its files, and then only the status tells.
        boolean plugin = Json.text(application, "/status/sourceType").equals("Plugin")
                || Json.strings(application.at("/status/sourceTypes")).contains("Plugin");
        return plugin
                || paths.map(sought -> SourceFiles.ofApplication(application, null)
                                .readsAny(files, sought, isInSnapshot, true))
                        .orElse(true);
    }
}
