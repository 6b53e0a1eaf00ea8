package io.jenkins.plugins.gitopsapply.run;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.wait.PollInterval;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes in the polls of one wait: tells the console what has changed, decides the outcome, and paces the polls. */
final class WaitTracker {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final int MOST_NAMED = 10;
    private static final Duration LONG_SILENCE = Duration.ofMinutes(5);

    private RunContext context;
    private Deadline nextReminder = Deadline.after(LONG_SILENCE);
    private Duration pause = FIRST_PAUSE;
    private PollInterval interval = PollInterval.FOR_CONTROLLER;
    private @Nullable Explanation lastError;
    private @Nullable Explanation lastAnnounced;

    /** Whether a poll may have started syncs that the report does not know of. */
    private boolean pollWasLost;

    WaitTracker(RunContext context) {
        this.context = context;
    }

    /** Goes on with another deadline. */
    void restart(RunContext moved) {
        context = moved;
        pause = FIRST_PAUSE;
    }

    /** Short at first and after a change, longer while nothing happens. */
    Duration pause() {
        return interval.limit(pause);
    }

    /** For a restart, which may have cut a poll short. */
    void notePollLost() {
        pollWasLost = true;
    }

    /** The state after this poll. */
    RunState accept(RunState state, PollAttempt attempt) {
        boolean mayTakeDays = state.timeLimit() != null;
        Explanation error = attempt.error();
        if (mayTakeDays && error != null) {
            interval = PollInterval.AFTER_ERRORS;
        }
        pause = Duration.ofMillis(
                Math.min((mayTakeDays ? pause() : pause).toMillis() * 5 / 4, interval.longestMillis()));
        pollWasLost = error != null && !mayTakeDays;
        if (error == null) {
            lastError = null;
            interval = attempt.interval();
            return judge(state.report(), attempt);
        }
        if (attempt.fatal()) {
            RunState failed = fail(state, new Failure(error), List.of());
            return mayTakeDays ? failed.undoing(state) : failed;
        }
        if (!context.deadline().expired() && !Thread.currentThread().isInterrupted()) {
            lastError = error;
            lastAnnounced = null;
            context.log().status("Retrying: " + error.cause());
        }
        return state;
    }

    private RunState judge(Report earlier, PollAttempt attempt) {
        Set<String> known = earlier.waits().stream().map(WaitTracker::describe).collect(Collectors.toSet());
        Map<Subject, Explanation> toldFailures = new HashMap<>();
        earlier.waits()
                .forEach(each ->
                        Optional.ofNullable(each.failure()).ifPresent(why -> toldFailures.put(each.subject(), why)));
        for (Progress progress : attempt.progress()) {
            // A failure that ends the run is told by its error.
            if (!known.contains(describe(progress))
                    && (progress.state() != Progress.State.FAILED || attempt.mustFinish())) {
                pause = FIRST_PAUSE;
                announce(progress, toldFailures.get(progress.subject()));
            }
        }
        Report report = context.log().addTo(earlier.withProgress(attempt.progress()));
        RunState state = RunState.waiting(report, attempt.pending(), attempt.undone(), attempt.timeLimit());
        List<Progress> failed = inState(report, Progress.State.FAILED);
        List<Progress> waiting = inState(report, Progress.State.WAITING);
        if (!failed.isEmpty() && (waiting.isEmpty() || !attempt.mustFinish())) {
            return fail(state, new Failure(together(failed)), List.of());
        }
        if (waiting.isEmpty()) {
            return RunState.succeeded(report, context.log());
        }
        context.log()
                .doing(describe(waiting.get(0))
                        + (waiting.size() == 1 ? "" : "\n  and " + (waiting.size() - 1) + " more"));
        return state;
    }

    /** Takes the place of the console's own reminders, which would fill a log over days. */
    void remindSeldom(Report report) {
        if (nextReminder.expired()) {
            nextReminder = Deadline.after(LONG_SILENCE);
            Optional.ofNullable(lastError)
                    .or(() -> inState(report, Progress.State.WAITING).stream()
                            .map(Progress::explanation)
                            .findFirst())
                    .ifPresent(state -> context.log().print("Still waiting: " + state.cause()));
        }
        context.log().close();
    }

    /**
     * The console says a failure when its recovery begins, and not again before the run's error.
     *
     * @param told the failure that this object was recovering from before this poll
     */
    private void announce(Progress progress, @Nullable Explanation told) {
        Explanation failure = progress.failure();
        if (told == null && failure != null) {
            context.log().event(describe(failure.cause(), failure.details()));
        }
        if (told != null && progress.state() == Progress.State.FAILED) {
            List<String> outcome = progress.details().stream()
                    .filter(line -> !told.details().contains(line))
                    .toList();
            announce(new Explanation(progress.subject() + " has failed.", outcome, ""));
        } else {
            announce(progress.explanation());
        }
    }

    /** What goes on from the last line of the console adds only its new details. */
    private void announce(Explanation news) {
        Explanation last = lastAnnounced;
        lastAnnounced = news;
        if (last == null || !last.cause().equals(news.cause())) {
            context.log().event(describe(news.cause(), news.details()));
        } else {
            news.details().stream()
                    .filter(line -> !last.details().contains(line))
                    .forEach(line -> context.log().print("  " + line));
        }
    }

    /** Ends the wait before it has an outcome. */
    RunState stop(RunState state, Throwable why) {
        List<String> failed = inState(state.report(), Progress.State.FAILED).stream()
                .limit(MOST_NAMED)
                .flatMap(WaitTracker::withDiagnosis)
                .toList();
        return fail(state, why, failed);
    }

    private RunState fail(RunState state, Throwable why, List<String> details) {
        Report report = pollWasLost ? state.report().withUnreachedSyncsUnknown() : state.report();
        Stream<String> recovering = inState(report, Progress.State.WAITING).stream()
                .filter(each -> each.failure() != null)
                .limit(MOST_NAMED)
                .flatMap(each -> each.failureLines().stream());
        List<String> said = Explanation.of(why).details();
        Stream<String> undone = state.undone().stream().filter(line -> !said.contains(line));
        return RunState.failed(report, why, context.log())
                .withErrorDetails(
                        Stream.of(details.stream(), recovering, undone)
                                .flatMap(lines -> lines)
                                .toList(),
                        context.log());
    }

    /** The error for a wait that has reached its deadline. */
    Failure timedOut(RunState state) {
        List<Progress> waiting = inState(state.report(), Progress.State.WAITING);
        if (lastError != null) {
            List<String> lastSeen = waiting.stream()
                    .limit(MOST_NAMED)
                    .map(each -> "Last seen: " + each.explanation().cause())
                    .toList();
            return context.deadline().timedOut(new Explanation(lastError.cause(), lastSeen, lastError.remedy()));
        }
        if (waiting.isEmpty()) {
            return context.deadline().timedOut("the changes were written, but their state could not be read in time");
        }
        Explanation all = together(waiting);
        TimeLimit limit = state.timeLimit();
        String remedy = "Raise " + argument(limit == null ? "timeout" : limit.argument())
                + " if it only needs more time. " + all.remedy();
        return context.deadline().timedOut(new Explanation(all.cause(), all.details(), remedy));
    }

    /** The first object's explanation, with the others' among its details. */
    private static Explanation together(List<Progress> objects) {
        var others = new ArrayList<>(objects.get(0).diagnosisLines());
        objects.stream()
                .limit(MOST_NAMED)
                .skip(1)
                .forEach(other -> others.addAll(withDiagnosis(other).toList()));
        if (objects.size() > MOST_NAMED) {
            others.add("and " + (objects.size() - MOST_NAMED) + " more, which report.json lists");
        }
        return objects.get(0).explanation().withDetails(others);
    }

    private static Stream<String> withDiagnosis(Progress progress) {
        return Stream.concat(
                describe(progress).lines(), progress.diagnosisLines().stream().map(line -> "  " + line));
    }

    private static String describe(Progress progress) {
        return describe(progress.explanation().cause(), progress.details());
    }

    private static String describe(String cause, List<String> details) {
        return cause + details.stream().map(line -> "\n  " + line).collect(joining());
    }

    private static List<Progress> inState(Report report, Progress.State state) {
        return report.waits().stream()
                .filter(progress -> progress.state() == state)
                .toList();
    }
}
