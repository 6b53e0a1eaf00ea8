package io.jenkins.plugins.gitopsapply.review.source;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What is to be reviewed, as the user and the build name it.
 *
 * @param head a branch, a tag or a commit; null for the pull request's
 * @param base null for the pull request's, or else the default branch
 * @param forkBuild whether the build is one of a fork's pull request
 */
@Restricted(NoExternalUse.class)
public record ReviewedRevision(
        String url,
        @Nullable String head,
        @Nullable String base,
        @Nullable Integer pullRequest,
        boolean forkBuild) implements Serializable {
    /** A multibranch project sets it, as it does CHANGE_ID and CHANGE_URL, in the build of a pull request. */
    public static final String FORK_VARIABLE = "CHANGE_FORK";

    private static final Pattern REQUEST_PAGE =
            Pattern.compile("(.+?)(?:/-)?/(?:pulls?|merge_requests|pull-requests|pullrequest)/\\d+(?:/[a-z]*)?");

    public ReviewedRevision {
        url = GitUrl.parse("url", url).toString();
        if (base != null) {
            GitClient.checkBranch("base", base);
        }
        if (head == null && pullRequest == null) {
            throw Failure.invalid(
                    "There is nothing to review: this is not the build of a pull request of " + url + ".",
                    "Pass " + argument("pullRequest") + " or " + argument("head") + ".");
        }
    }

    /** Takes what is not given from the variables of a pull request's build. */
    public static ReviewedRevision of(
            @Nullable String url,
            @Nullable String head,
            @Nullable String base,
            @Nullable String pullRequest,
            Map<String, String> variables) {
        Optional<String> built = repositoryOfPage(variables.getOrDefault("CHANGE_URL", ""));
        String repository = Optional.ofNullable(url)
                .or(() -> built)
                .orElseThrow(() -> Failure.invalid(
                        "There is nothing to review: this is not the build of a pull request.",
                        "Run it only for pull requests, or pass " + argument("url") + " with " + argument("pullRequest")
                                + " or " + argument("head") + "."));
        // The number of another repository's pull request would name an unrelated one here.
        boolean ownBuild = built.map(RepositoryName::of)
                .filter(name ->
                        !name.path().equals(RepositoryName.of(repository).path()))
                .isEmpty();
        String number = pullRequest != null ? pullRequest : ownBuild ? variables.getOrDefault("CHANGE_ID", "") : "";
        if (!number.matches("([1-9]\\d{0,8})?")) {
            throw Failure.invalid(
                    "\"" + number + "\" is not the number of a pull request.",
                    "Pass the number alone as " + argument("pullRequest") + ".");
        }
        return new ReviewedRevision(
                repository,
                head,
                base,
                number.isEmpty() ? null : Integer.valueOf(number),
                !variables.getOrDefault(FORK_VARIABLE, "").isEmpty());
    }

    /** Only Bitbucket Data Center has a repository's pages elsewhere than at its URL for Git. */
    private static Optional<String> repositoryOfPage(String page) {
        return Optional.of(REQUEST_PAGE.matcher(page))
                .filter(Matcher::matches)
                .map(request -> Pattern.compile("/(projects|users)/([^/]+)/repos/([^/]+)$")
                        .matcher(request.group(1))
                        .replaceFirst(found -> "/scm/" + (found.group(1).equals("users") ? "~" : "")
                                + Matcher.quoteReplacement(found.group(2).toLowerCase(Locale.ROOT)) + "/$3.git"));
    }

    public GitUrl repository() {
        return GitUrl.parse("url", url);
    }
}
