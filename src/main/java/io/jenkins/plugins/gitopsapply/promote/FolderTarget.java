package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A folder of a repository, with no cluster. The run ends with the push. */
@Restricted(NoExternalUse.class)
public record FolderTarget(String path) implements TargetSelection, PromotionTarget {
    @Override
    public List<String> secrets() {
        return List.of();
    }

    @Override
    public List<String> names() {
        return List.of(path);
    }

    @Override
    public List<PromotionTarget> find(RunContext context) {
        return List.of(this);
    }

    @Override
    public Subject subject() {
        return new Subject("Folder", path, null);
    }

    @Override
    public SourceFiles files() {
        return SourceFiles.ofFolder(path);
    }

    @Override
    public Optional<GitSource> source() {
        return Optional.empty();
    }

    @Override
    public ReleasedImages releasedImages() {
        throw Failure.invalid(
                argument("from") + " needs a cluster, which says what runs.", "Name an Application or a Flux object.");
    }

    @Override
    public TargetPlan plan(String head, boolean edited, PromoteOptions options, Problems problems) {
        if (!options.healthyFor().isZero() || (options.revertOnFailure() && options.checks() == Checks.NONE)) {
            problems.add(argument(options.healthyFor().isZero() ? "revertOnFailure" : "healthyFor")
                    + " needs a cluster to watch, but " + argument("path")
                    + " names none. Name the Application or the Flux object instead.");
        }
        return new TargetPlan(Change.of(subject(), Change.Action.NONE, Comparison.SAME), change -> Optional.empty());
    }
}
