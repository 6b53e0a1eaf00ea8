package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.promote.repository.BranchAddress;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Reads from Git what Flux does not tell: the head of a source's branch, and whether one commit contains another. */
final class SourceHistory {
    private static final Duration WITHOUT_LOGIN = Duration.ofSeconds(10);

    private final GitAccess git;
    private final RunContext context;
    private final Map<String, RevisionMatch> matches;
    private final Map<String, BranchAddress> branches;

    SourceHistory(GitAccess git, GitAnswers known, RunContext context) {
        this.git = git;
        this.context = context;
        this.matches = new ConcurrentHashMap<>(known.matches());
        this.branches = new ConcurrentHashMap<>(known.branches());
    }

    GitAnswers answers() {
        return new GitAnswers(new TreeMap<>(matches), new TreeMap<>(branches));
    }

    /** Empty for a source that follows no branch of a Git repository. */
    static Optional<String> branch(FluxObject name, JsonNode source) {
        return name.hasKind(FluxResources.SOURCE) && source.isObject()
                ? FollowedRef.of(source).branch()
                : Optional.empty();
    }

    /** Empty without access to Git. */
    Optional<String> head(String url, String branch) {
        return ask(url, branch, open -> open.head().revision().orElseThrow());
    }

    /** How a fetched commit relates to the awaited one, whose id may be shortened. */
    RevisionMatch compare(String url, String branch, String fetched, String awaited) {
        // A failure to read Git is not kept, so the next poll asks again.
        return requireNonNullElse(
                matches.computeIfAbsent(
                        String.join(" ", url, fetched, awaited),
                        key -> ask(url, branch, open -> open.history().match(fetched, awaited))
                                .orElse(null)),
                RevisionMatch.UNKNOWN);
    }

    /** A credential that does not work is an error. Without one, only a public repository can be read. */
    private <T> Optional<T> ask(String url, String branch, Function<ConfigBranch, T> question) {
        GitUrl address = GitUrl.parse("url", url);
        Optional<GitLogin> login = git.findLogin(address);
        if (login.isEmpty()) {
            return Optional.empty();
        }
        if (login.get().credential() != null) {
            return Optional.of(question.apply(open(address, branch, context)));
        }
        try {
            return Optional.of(question.apply(open(
                    address, branch, context.silent().within(context.deadline().atMost(WITHOUT_LOGIN)))));
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            return Optional.empty();
        }
    }

    private ConfigBranch open(GitUrl url, String branch, RunContext limit) {
        String key = url + " " + branch;
        BranchAddress known = branches.get(key);
        if (known != null) {
            return ConfigBranch.open(known, git, limit);
        }
        ConfigBranch found = ConfigBranch.resolve(
                url,
                "refs/heads/" + branch,
                git,
                limit,
                what -> new Failure(
                        "Flux follows \"" + branch + "\", which is " + what + ".",
                        "Check spec.ref of the GitRepository, and " + argument("url") + "."));
        branches.put(key, found.address());
        return found;
    }

    /** What a wait keeps, so that Git is asked only once about a commit, and a host's keys are trusted only once. */
    record GitAnswers(Map<String, RevisionMatch> matches, Map<String, BranchAddress> branches) {
        static final GitAnswers NONE = new GitAnswers(Map.of(), Map.of());
    }
}
