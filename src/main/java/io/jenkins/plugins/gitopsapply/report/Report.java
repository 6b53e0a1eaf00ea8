package io.jenkins.plugins.gitopsapply.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Everything about a run, with nothing secret in it. Its JSON is a public format: keys may be added, never changed.
 *
 * @param target null, like the digest, where the run failed before it had a plan
 * @param objects what a get has found
 * @param table what a get has found as a table, if one was asked for
 * @param writesUnknown whether Jenkins restarted or the agent was lost during the writes
 */
@Restricted(NoExternalUse.class)
public record Report(
        int formatVersion,
        RunAction action,
        @Nullable String label,
        Outcome outcome,
        @Nullable Explanation error,
        @Nullable String target,
        boolean changed,
        @Nullable String digest,
        List<Change> changes,
        List<Progress> waits,
        List<Event> timeline,
        List<JsonNode> objects,
        @Nullable String table,
        List<String> warnings,
        boolean writesUnknown,
        List<Promotion> promotions,
        @Nullable ReviewSummary review) {

    private static final int FORMAT_VERSION = 1;
    private static final int MOST_EVENTS = 500;

    public Report {
        changes = List.copyOf(changes);
        waits = List.copyOf(waits);
        timeline = List.copyOf(timeline);
        objects = List.copyOf(objects);
        // A stored report may lack these keys.
        warnings = List.copyOf(requireNonNullElse(warnings, List.of()));
        promotions = List.copyOf(requireNonNullElse(promotions, List.of()));
    }

    public static Report started(RunAction action, @Nullable String label) {
        return new Report(
                FORMAT_VERSION,
                action,
                label,
                Outcome.RUNNING,
                null,
                null,
                false,
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                List.of(),
                false,
                List.of(),
                null);
    }

    public Report withPlan(Plan plan) {
        return with(copy -> {
                    copy.target = plan.target();
                    copy.changed = plan.changed();
                    copy.digest = plan.digest();
                    copy.changes = plan.changes();
                })
                .withWarnings(plan.warnings());
    }

    public Report withObjects(List<JsonNode> found, @Nullable String asTable) {
        return with(copy -> {
            copy.objects = found;
            copy.table = asTable;
        });
    }

    public Report withPromotions(List<Promotion> value) {
        return with(copy -> copy.promotions = value);
    }

    public Report withReview(ReviewSummary value) {
        return with(copy -> copy.review = value);
    }

    public Report withChanges(List<Change> value) {
        return with(copy -> copy.changes = value);
    }

    /** Takes in the latest of each wait. It gives its change the commit, and decides whether a sync was done or a proposal merged. */
    public Report withProgress(List<Progress> latest) {
        List<Progress> all = Progress.latest(waits, latest);
        Map<Subject, Progress> bySubject =
                all.stream().collect(Collectors.toMap(Progress::subject, progress -> progress));
        boolean merged = all.stream().anyMatch(PullRequestLink::tellsOfMerge);
        return with(copy -> {
            copy.waits = all;
            copy.promotions =
                    promotions.stream().map(promotion -> promotion.after(all)).toList();
            copy.changes = changes.stream()
                    .map(change -> settle(change, bySubject.get(change.subject())))
                    .map(change -> merged ? change.withProposed(false) : change)
                    .toList();
        });
    }

    private static Change settle(Change change, @Nullable Progress progress) {
        if (progress == null) {
            return change;
        }
        Change located = progress.revision() == null ? change : change.withRevision(progress.revision());
        if (change.action() != Change.Action.SYNC) {
            return located;
        }
        return located.withStatus(
                switch (progress.state()) {
                    case READY -> Change.Status.DONE;
                    case FAILED -> Change.Status.FAILED;
                    case WAITING -> requireNonNullElse(progress.sync(), Change.Status.NOT_REACHED);
                });
    }

    /** Adds to the timeline, of which the end is kept. */
    public Report withEvents(List<Event> more) {
        return with(copy -> copy.timeline = Stream.concat(timeline.stream(), more.stream())
                .skip(Math.max(0, timeline.size() + more.size() - MOST_EVENTS))
                .toList());
    }

    public Report withWarnings(List<String> more) {
        return with(copy -> copy.warnings =
                Stream.concat(warnings.stream(), more.stream()).distinct().toList());
    }

    /** For a run that was cut off from its writes. One that only reads or plans cannot have written. */
    public Report withUnknownWrites() {
        if (!action.writes()) {
            return this;
        }
        return withUnknown(change -> change.action() != Change.Action.SYNC).with(copy -> {
            copy.changed = true;
            copy.writesUnknown = true;
        });
    }

    /** For a wait that ended during a poll, which may have started any sync that was still to come. */
    public Report withUnreachedSyncsUnknown() {
        return withUnknown(change -> change.action() == Change.Action.SYNC);
    }

    private Report withUnknown(Predicate<Change> which) {
        return withChanges(changes.stream()
                .map(change -> which.test(change) && change.status() == Change.Status.NOT_REACHED
                        ? change.withStatus(Change.Status.UNKNOWN)
                        : change)
                .toList());
    }

    /** Adds to the error of a run that has failed. */
    public Report withErrorDetails(List<String> lines) {
        return ended(outcome, requireNonNull(error).withDetails(lines));
    }

    public Report ended(Outcome how, @Nullable Explanation why) {
        return with(copy -> {
            copy.outcome = how;
            copy.error = why;
        });
    }

    /** With names masked and messages as users see them. It is for the end of a run: until then, a wait finds its change by name. */
    public Report shown(Secrets secrets, UnaryOperator<String> showMessage) {
        return with(copy -> {
            copy.promotions = promotions.stream()
                    .map(promotion -> promotion.masked(secrets))
                    .toList();
            copy.target = target == null ? null : secrets.maskName(target);
            copy.changes = changes.stream()
                    .map(change -> change.masked(secrets, showMessage))
                    .toList();
            copy.waits = waits.stream()
                    .map(progress -> progress.map(showMessage).withMaskedNames(secrets))
                    .toList();
        });
    }

    private Report with(Consumer<MutableReport> edit) {
        var copy = new MutableReport(this);
        edit.accept(copy);
        return new Report(
                formatVersion,
                action,
                label,
                copy.outcome,
                copy.error,
                copy.target,
                copy.changed,
                copy.digest,
                copy.changes,
                copy.waits,
                copy.timeline,
                copy.objects,
                copy.table,
                copy.warnings,
                copy.writesUnknown,
                copy.promotions,
                copy.review);
    }

    /** The changes that do something. */
    public List<Change> effective() {
        return changes.stream()
                .filter(change -> change.action() != Change.Action.NONE)
                .toList();
    }

    /** The changes that do something, and those that only have a preview to show. */
    public List<Change> noteworthy() {
        return changes.stream()
                .filter(change -> change.action() != Change.Action.NONE
                        || !change.resources().isEmpty())
                .toList();
    }

    /** How many previewed resources differ from their source, in applications that an apply would leave alone. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public int drifted() {
        return changes.stream()
                .filter(change -> change.action() == Change.Action.NONE)
                .mapToInt(change -> change.resources().size())
                .sum();
    }

    /** What was planned, such as "2 to create, 1 to update". */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String summary() {
        return count(change -> "to " + change.action().word());
    }

    /** As {@link #summary}, with what has happened in the past tense, such as "2 created, 1 proposed, 1 failed, 1 to update". */
    public String result() {
        return count(change -> change.status() == Change.Status.DONE
                ? (change.proposed() ? change.statusText() : change.action().pastTense())
                : change.status() == Change.Status.FAILED
                        ? "failed"
                        : "to " + change.action().word());
    }

    private String count(Function<Change, String> words) {
        if (action == RunAction.GET) {
            return objects.size() + " found";
        }
        if (action == RunAction.WAIT) {
            return waits.stream()
                            .filter(each -> each.state() == Progress.State.READY)
                            .count() + " of " + waits.size() + " ready";
        }
        if (digest == null) {
            return writesUnknown ? "unknown what was written" : "no plan";
        }
        var counts = effective().stream()
                .sorted(Comparator.comparing(Change::action))
                .collect(Collectors.groupingBy(words, LinkedHashMap::new, Collectors.counting()));
        int drifted = drifted();
        String summary = Stream.concat(
                        counts.entrySet().stream().map(count -> count.getValue() + " " + count.getKey()),
                        Stream.of(drifted + (drifted == 1 ? " drifted resource" : " drifted resources"))
                                .filter(text -> drifted > 0))
                .collect(joining(", "));
        return (summary.isEmpty() ? "no changes" : summary) + (writesUnknown ? " (unknown what was written)" : "");
    }

    /** The objects of a get as YAML documents. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public @Nullable String yaml() {
        return action == RunAction.GET ? objects.stream().map(YamlText::of).collect(joining("---\n")) : null;
    }

    /** What a get shows: its table, or else its YAML. */
    public @Nullable String listing() {
        return table == null ? yaml() : table;
    }

    /** Such as "web: apply succeeded". */
    public String title() {
        return (label == null ? "" : label + ": ") + action.word() + " " + outcome.word();
    }

    /** The parts of a report that change during a run. */
    private static final class MutableReport {
        Outcome outcome;

        @Nullable
        Explanation error;

        @Nullable
        String target;

        boolean changed;

        @Nullable
        String digest;

        List<Change> changes;
        List<Progress> waits;
        List<Event> timeline;
        List<JsonNode> objects;

        @Nullable
        String table;

        List<String> warnings;
        boolean writesUnknown;
        List<Promotion> promotions;

        @Nullable
        ReviewSummary review;

        MutableReport(Report report) {
            outcome = report.outcome;
            error = report.error;
            target = report.target;
            changed = report.changed;
            digest = report.digest;
            changes = report.changes;
            waits = report.waits;
            timeline = report.timeline;
            objects = report.objects;
            table = report.table;
            warnings = report.warnings;
            writesUnknown = report.writesUnknown;
            promotions = report.promotions;
            review = report.review;
        }
    }
}
