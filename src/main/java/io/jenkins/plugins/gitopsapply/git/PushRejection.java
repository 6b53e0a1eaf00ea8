package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import java.util.List;
import java.util.regex.Pattern;

/** What a Git host said when it rejected a push. */
record PushRejection(List<String> messages) {
    private static final Pattern LOCKED = Pattern.compile("(cannot|failed to) (lock|update) ref|failed to lock");

    /** The words of GitHub, GitLab and Gitea, then Bitbucket Data Center, Bitbucket Cloud and Azure DevOps. */
    private static final Pattern PROTECTED = Pattern.compile(
            "protected branch|branch \\S+ is protected|through a pull request|only be modified through pull requests"
                    + "|permission denied to update branch|TF402455",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern NO_PERMISSION = Pattern.compile(
            "permission denied|permission to \\S+ denied|not allowed to push|read.only|write access|TF401027",
            Pattern.CASE_INSENSITIVE);

    /** Whether another writer held the branch's lock. */
    boolean isLocked() {
        return matches(LOCKED);
    }

    Failure explain(GitUrl url, String branch, String protectedRemedy) {
        String rejected = url + " rejected the push to " + branch;
        if (matches(PROTECTED)) {
            return new Failure(new Explanation(
                    rejected + ", because the branch is protected:",
                    messages,
                    protectedRemedy,
                    ErrorCode.ACCESS_DENIED));
        }
        if (matches(NO_PERMISSION)) {
            return new Failure(new Explanation(
                    rejected + ", because the credential may not write:",
                    messages,
                    "Give the credential write permission on the repository.",
                    ErrorCode.ACCESS_DENIED));
        }
        return new Failure(
                rejected + ":",
                messages,
                "Fix what the Git host reports. If the branch is protected: " + protectedRemedy);
    }

    private boolean matches(Pattern words) {
        return words.matcher(String.join("\n", messages)).find();
    }
}
