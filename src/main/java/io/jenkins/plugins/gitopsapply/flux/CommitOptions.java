package io.jenkins.plugins.gitopsapply.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where changes are committed, and by whom.
 *
 * @param branch the one that Flux follows
 * @param reviewBranch where to push instead, for someone to merge
 * @param message null for one that says what has changed
 * @param pullRequest null where the run opens none for the review branch
 */
@Restricted(NoExternalUse.class)
public record CommitOptions(
        String branch,
        @Nullable String reviewBranch,
        CommitAuthor author,
        @Nullable String message,
        String appendix,
        @Nullable ReviewRequest pullRequest)
        implements Serializable {
    public static final String DEFAULT_BRANCH = "main";

    void check(Problems problems) {
        problems.collect(() -> GitClient.checkBranch("branch", branch));
        if (reviewBranch != null) {
            problems.collect(() -> GitClient.checkBranch("reviewBranch", reviewBranch));
        }
        if (branch.equals(reviewBranch)) {
            problems.add(argument("reviewBranch") + " must differ from " + argument("branch")
                    + ". Use another name, or leave it out.");
        }
        if (pullRequest != null && reviewBranch == null) {
            problems.add(argument("pullRequest") + " needs " + argument("reviewBranch")
                    + ". Set that to a branch that nothing else uses, such as flux/prod.");
        }
        if (message != null && message.isBlank()) {
            problems.add(argument("message") + " is blank. Write one, or leave it out.");
        }
        if (author.name().isBlank()) {
            problems.add(argument("authorName") + " is blank. Set a name, or leave it out.");
        }
        problems.collect(author::check);
    }

    /** @param usual the subject that says what has changed */
    public String message(String usual) {
        return requireNonNullElse(message, usual) + "\n\n" + appendix;
    }

    CommitOptions withoutReview() {
        return new CommitOptions(branch, null, author, message, appendix, null);
    }

    /**
     * The pull request of the review branch.
     *
     * @param buildUrl empty where it is not known
     */
    public record ReviewRequest(MergeOptions merge, HostSettings host, String buildUrl) implements Serializable {}
}
