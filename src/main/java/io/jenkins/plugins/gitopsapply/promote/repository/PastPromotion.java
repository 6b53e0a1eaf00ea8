package io.jenkins.plugins.gitopsapply.promote.repository;

import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.LoggedCommit;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A promotion of one target, or the revert of one, that is in a branch's history. */
@Restricted(NoExternalUse.class)
public record PastPromotion(LoggedCommit commit, PromotionMessage message, PromotionMessage.TargetTrailers trailers) {
    /** How far the clocks of the controller and of the agent that made a commit may differ. */
    private static final Duration CLOCK_DIFFERENCE = Duration.ofMinutes(5);

    /** Those of one target, the newest first. It fetches history only as far as it is read. */
    public static Stream<PastPromotion> of(String identity, BranchHistory history) {
        return of(identity, history.log());
    }

    /** Those that the branch got after this commit, which may be a merge with no trailers of its own. */
    public static Stream<PastPromotion> since(String commit, String identity, BranchHistory history) {
        return of(identity, history.log().takeWhile(each -> !each.id().equals(commit)));
    }

    private static Stream<PastPromotion> of(String identity, Stream<LoggedCommit> log) {
        return log.<PastPromotion>mapMulti((commit, found) -> {
            PromotionMessage message = PromotionMessage.parse(commit.message());
            message.trailersOf(identity)
                    .filter(trailers -> commit.parent().isPresent())
                    .ifPresent(trailers -> found.accept(new PastPromotion(commit, message, trailers)));
        });
    }

    public boolean isRevert() {
        return message.reverts() != null;
    }

    public String parent() {
        return commit.parent().orElseThrow();
    }

    public List<ValueLocation> values(BranchHistory history) {
        return !trailers.values().isEmpty()
                ? trailers.values()
                : history.at(commit.id()).changedPaths(history.at(parent())).stream()
                        .map(file -> new ValueLocation(file, "", ""))
                        .toList();
    }

    /**
     * The same with only some of its values, since targets may share an identity. Empty if it has none of them. Whole
     * files were replaced for one target, so all of those stay.
     */
    public Optional<PastPromotion> narrowedTo(Predicate<ValueLocation> wanted, BranchHistory history) {
        if (trailers.values().isEmpty()) {
            return Optional.of(this).filter(any -> values(history).stream().anyMatch(wanted));
        }
        return Optional.of(trailers.values().stream().filter(wanted).toList())
                .filter(values -> !values.isEmpty())
                .map(values -> new PastPromotion(
                        commit, message, new PromotionMessage.TargetTrailers(trailers.images(), values)));
    }

    public boolean touches(Collection<ValueLocation> locations) {
        return trailers.values().isEmpty() || !Collections.disjoint(trailers.values(), locations);
    }

    public boolean isBy(@Nullable BuildIdentity build, Secrets secrets) {
        return compareTo(build, secrets).filter(order -> order == 0).isPresent();
    }

    public boolean isByBuildAfter(@Nullable BuildIdentity build, Secrets secrets) {
        return compareTo(build, secrets).filter(order -> order > 0).isPresent();
    }

    /** A commit from before the build started is that of an earlier job of the same name, whose numbers mean nothing. */
    private Optional<Integer> compareTo(@Nullable BuildIdentity build, Secrets secrets) {
        BuildIdentity other = message.build();
        if (build == null
                || other == null
                || !List.of(build.job(), build.masked(secrets).job()).contains(other.job())
                || commit.time().plus(CLOCK_DIFFERENCE).toEpochMilli() < build.startMillis()) {
            return Optional.empty();
        }
        return Optional.of(Integer.compare(other.number(), build.number()));
    }
}
