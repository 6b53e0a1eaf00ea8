package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.promote.repository.BranchAddress;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the branch that each target's controller follows, and opens each branch once. */
final class TargetBranches {
    private final GitAccess access;
    private final RunContext context;
    private final Map<List<String>, ConfigBranch> byRevision = new HashMap<>();
    private final Map<BranchAddress, ConfigBranch> byAddress = new HashMap<>();

    TargetBranches(GitAccess access, RunContext context) {
        this.access = access;
        this.context = context;
    }

    /** The URL that a target's commit is pushed to. */
    static GitUrl url(PromotionTarget target, GitAccess access) {
        if (access.url() != null) {
            return GitUrl.parse("url", access.url());
        }
        PromotionTarget.GitSource source = target.source()
                .orElseThrow(() -> Failure.invalid(
                        argument("path") + " needs " + argument("url") + ".", "Pass the repository's URL."));
        try {
            return GitUrl.parse("url", source.url());
        } catch (Failure e) {
            throw Failure.invalid(
                            target.subject() + " reads its repository from a URL that cannot be pushed to.",
                            "Pass the repository's HTTPS or SSH address as " + argument("url") + ".")
                    .causedBy(e);
        }
    }

    Map<ConfigBranch, List<PromotionTarget>> group(List<PromotionTarget> targets) {
        List<String> read = targets.stream()
                .flatMap(target -> target.source().stream())
                .map(source -> GitUrl.repositoryOf(source.url()))
                .distinct()
                .toList();
        if (access.url() != null && read.size() > 1) {
            throw Failure.invalid(
                    argument("url") + " names one repository, but the targets read several.",
                    "Promote each repository's targets in a step of their own.");
        }
        return targets.stream().collect(Collectors.groupingBy(this::of, LinkedHashMap::new, Collectors.toList()));
    }

    private ConfigBranch of(PromotionTarget target) {
        GitUrl url = url(target, access);
        String given = access.branch();
        Optional<PromotionTarget.GitSource> source = target.source();
        String revision = source.map(PromotionTarget.GitSource::revision).orElse(requireNonNullElse(given, ""));
        ConfigBranch branch = resolve(
                url,
                revision,
                found -> Failure.invalid(
                        source.map(each -> target.subject() + ": " + each.field())
                                        .orElse(argument("branch")) + " \"" + revision + "\" is " + found
                                + ", so a push would deploy nothing.",
                        source.isEmpty()
                                ? "Name a branch that exists."
                                : "Make it follow a branch. If a rollback pinned it, set it back to its branch."));
        if (given != null && !given.equals(branch.address().branch())) {
            throw Failure.invalid(
                    argument("branch") + " is " + given + ", but " + target.subject() + " follows "
                            + branch.address().branch() + ", so the commit would not be deployed.",
                    "Remove " + argument("branch") + ".");
        }
        return branch;
    }

    private synchronized ConfigBranch resolve(GitUrl url, String revision, Function<String, Failure> refuse) {
        return byRevision.computeIfAbsent(List.of(url.repository(), revision), key -> {
            ConfigBranch branch = ConfigBranch.resolve(url, revision, access, context, refuse);
            return byAddress.computeIfAbsent(
                    new BranchAddress(url.repository(), branch.address().branch(), ""), address -> branch);
        });
    }

    /** Another source of an Application, where that is a branch which this run may read. */
    Optional<Snapshot> read(JsonNode source) {
        try {
            return Optional.of(resolve(
                            GitUrl.parse("url", Json.text(source, "/repoURL")),
                            Json.text(source, "/targetRevision"),
                            found -> new Failure(found, ""))
                    .head());
        } catch (Failure e) {
            if (Retry.isInconclusive(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
