package io.jenkins.plugins.gitopsapply.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where changes are committed, and by whom.
 *
 * @param branch the one that Flux follows
 * @param reviewBranch where to push instead, for someone to merge
 */
public record CommitOptions(String branch, @Nullable String reviewBranch, CommitAuthor author, String appendix)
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
        if (author.name().isBlank()) {
            problems.add(argument("authorName") + " is blank. Set a name, or leave it out.");
        }
        problems.collect(author::check);
    }
}
