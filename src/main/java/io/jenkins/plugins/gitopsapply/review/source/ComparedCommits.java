package io.jenkins.plugins.gitopsapply.review.source;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The commits of one review. The request's own changes lie between the merge base and the head.
 *
 * @param tip where the base branch is now
 */
@Restricted(NoExternalUse.class)
public record ComparedCommits(
        RepositoryName repository,
        String branch,
        boolean isDefaultBranch,
        Snapshot mergeBase,
        Snapshot head,
        Snapshot tip) {

    /** @param headCommit a full id */
    public static ComparedCommits of(ConfigBranch base, String headCommit) {
        String branch = base.address().branch();
        String mergeBase = base.history()
                .mergeBase(base.head().revision().orElseThrow(), headCommit)
                .orElseThrow(() -> Failure.invalid(
                        Revisions.shortened(headCommit) + " has no history in common with the branch " + branch + ".",
                        "Check " + argument("head") + " and " + argument("base") + "."));
        return new ComparedCommits(
                RepositoryName.of(base.address().url()),
                branch,
                base.client().branchOf("").name().equals(branch),
                base.history().at(mergeBase),
                base.history().at(headCommit),
                base.head());
    }

    public String before() {
        return mergeBase.revision().orElseThrow();
    }

    public String after() {
        return head.revision().orElseThrow();
    }

    /** Whether this URL and revision name the base branch. */
    public boolean isBase(String url, String revision) {
        return namesBranch(revision) && RepositoryName.of(url).equals(repository);
    }

    public boolean namesBranch(String revision) {
        return revision.equals(branch)
                || revision.equals("refs/heads/" + branch)
                || (isDefaultBranch && revision.matches("|HEAD"));
    }

    /** Whether an Application's source reads the base branch. */
    public boolean isBase(JsonNode source) {
        return Json.text(source, "/chart").isEmpty()
                && isBase(Json.text(source, "/repoURL"), Json.text(source, "/targetRevision"));
    }

    /** Whether a source may read the base branch through a mirror, or through another name of its host. */
    public boolean isBaseOnOtherHost(JsonNode source) {
        RepositoryName other = RepositoryName.of(Json.text(source, "/repoURL"));
        return other.path().equals(repository.path())
                && !other.equals(repository)
                && namesBranch(Json.text(source, "/targetRevision"));
    }

    /** The original nodes of the sources that people commit to. A hydrator writes the one that is synced. */
    public static List<ObjectNode> sources(JsonNode application) {
        return application.at("/spec/sourceHydrator/drySource") instanceof ObjectNode dry
                ? List.of(dry)
                : ApplicationState.writtenSources(application.path("spec"));
    }

    public boolean isReadBy(JsonNode application) {
        return sources(application).stream().anyMatch(this::isBase);
    }

    /** A copy of an Application that reads this commit in place of the base branch. */
    public JsonNode pinned(JsonNode application, String commit) {
        JsonNode copy = application.deepCopy();
        sources(copy).stream().filter(this::isBase).forEach(source -> source.put("targetRevision", commit));
        return copy;
    }
}
