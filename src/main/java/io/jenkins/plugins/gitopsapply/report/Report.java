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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a run, with nothing secret in it. Its JSON is a public format: keys may be added, never changed.
 *
 * @param target null, like the digest, where the run failed before it had a plan
 * @param objects what a get has found
 * @param writesUnknown whether it lost touch with the work while that may have been writing
 */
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
        List<String> warnings,
        boolean writesUnknown) {

    private static final int FORMAT_VERSION = 1;
    private static final int MOST_EVENTS = 500;

    public Report {
        changes = List.copyOf(changes);
        waits = List.copyOf(waits);
        timeline = List.copyOf(timeline);
        objects = List.copyOf(objects);
        // A stored report may lack the key.
        warnings = List.copyOf(requireNonNullElse(warnings, List.of()));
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
                List.of(),
                false);
    }

    public Report withPlan(Plan plan) {
        return withPlan(plan, objects);
    }

    public Report withPlan(Plan plan, List<JsonNode> found) {
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                plan.target(),
                plan.changed(),
                plan.digest(),
                plan.changes(),
                waits,
                timeline,
                found,
                warnings,
                writesUnknown);
    }

    public Report withChanges(List<Change> value) {
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                target,
                changed,
                digest,
                value,
                waits,
                timeline,
                objects,
                warnings,
                writesUnknown);
    }

    /** Takes in the latest of each wait. It gives its change the commit, and decides whether a sync was done. */
    public Report withProgress(List<Progress> latest) {
        var bySubject = new LinkedHashMap<Subject, Progress>();
        Stream.concat(waits.stream(), latest.stream()).forEach(progress -> bySubject.put(progress.subject(), progress));
        List<Change> settled = changes.stream()
                .map(change -> settle(change, bySubject.get(change.subject())))
                .toList();
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                target,
                changed,
                digest,
                settled,
                List.copyOf(bySubject.values()),
                timeline,
                objects,
                warnings,
                writesUnknown);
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
        List<Event> all = Stream.concat(timeline.stream(), more.stream())
                .skip(Math.max(0, timeline.size() + more.size() - MOST_EVENTS))
                .toList();
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                target,
                changed,
                digest,
                changes,
                waits,
                all,
                objects,
                warnings,
                writesUnknown);
    }

    public Report withWarnings(List<String> more) {
        List<String> all =
                Stream.concat(warnings.stream(), more.stream()).distinct().toList();
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                target,
                changed,
                digest,
                changes,
                waits,
                timeline,
                objects,
                all,
                writesUnknown);
    }

    /** For a run that was cut off from its work. One that only reads or plans cannot have written. */
    public Report withUnknownWrites() {
        boolean writes = action.writes();
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                target,
                changed || writes,
                digest,
                changes,
                waits,
                timeline,
                objects,
                warnings,
                writes);
    }

    /** Adds to the error of a run that has failed. */
    public Report withErrorDetails(List<String> lines) {
        return ended(
                outcome,
                requireNonNull(error)
                        .withDetails(lines.stream().map(TextReport::printable).toList()));
    }

    /** For a wait that ended amid a look, which may have started any sync that was still to come. */
    public Report withUnreachedSyncsUnknown() {
        return withChanges(changes.stream()
                .map(change -> change.action() == Change.Action.SYNC && change.status() == Change.Status.NOT_REACHED
                        ? change.withStatus(Change.Status.UNKNOWN)
                        : change)
                .toList());
    }

    public Report ended(Outcome how, @Nullable Explanation why) {
        return new Report(
                formatVersion,
                action,
                label,
                how,
                why,
                target,
                changed,
                digest,
                changes,
                waits,
                timeline,
                objects,
                warnings,
                writesUnknown);
    }

    /** With names masked and messages as users see them. It is for the end of a run: until then, a wait finds its change by name. */
    public Report shown(Secrets secrets, UnaryOperator<String> showMessage) {
        return new Report(
                formatVersion,
                action,
                label,
                outcome,
                error,
                target == null ? null : secrets.maskName(target),
                changed,
                digest,
                changes.stream()
                        .map(change -> change.masked(secrets, showMessage))
                        .toList(),
                waits.stream()
                        .map(progress -> progress.map(showMessage).withMaskedNames(secrets))
                        .toList(),
                timeline,
                objects,
                warnings,
                writesUnknown);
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

    /** Such as "2 to create, 1 to update". */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String summary() {
        if (action == RunAction.GET) {
            return objects.size() + " found";
        }
        if (writesUnknown) {
            return "unknown what was written";
        }
        if (digest == null) {
            return "no plan";
        }
        var counts = effective().stream()
                .collect(Collectors.groupingBy(Change::action, TreeMap::new, Collectors.counting()));
        int drifted = drifted();
        String summary = Stream.concat(
                        counts.entrySet().stream()
                                .map(count -> count.getValue() + " to "
                                        + count.getKey().word()),
                        Stream.of(drifted + (drifted == 1 ? " drifted resource" : " drifted resources"))
                                .filter(text -> drifted > 0))
                .collect(joining(", "));
        return summary.isEmpty() ? "no changes" : summary;
    }

    /** The objects of a get as YAML documents. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public @Nullable String yaml() {
        return action == RunAction.GET ? objects.stream().map(YamlText::of).collect(joining("---\n")) : null;
    }

    /** Such as "web: apply succeeded". */
    public String title() {
        return (label == null ? "" : label + ": ") + action.word() + " " + outcome.word();
    }
}
