package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows a run from sighting to sighting until it has a verdict. Only {@link #follow} blocks, so it needs no thread of its own. */
public final class Wait {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    /** Each object costs the server a read in every look, and it has syncs to get on with. */
    private static final Duration PAUSE_PER_OBJECT = Duration.ofMillis(50);

    private static final int MOST_NAMED = 10;

    private final RunContext context;
    private RunState checkpoint;
    private Duration pause = FIRST_PAUSE;
    private @Nullable Explanation trouble;
    private @Nullable JsonNode abandoned;

    /** Whether the last attempt to look came to its end, so that all it did is known. */
    private boolean informed;

    public Wait(RunState checkpoint, RunContext context) {
        this.checkpoint = checkpoint;
        this.context = context;
        context.log().doing("no status has been read yet");
    }

    public synchronized RunState checkpoint() {
        return checkpoint;
    }

    /** How long to pause before the next look: little at first and after news, longer while nothing happens. */
    public synchronized Duration pause() {
        Duration spared =
                PAUSE_PER_OBJECT.multipliedBy(inState(Progress.State.WAITING).size());
        Duration wanted = Collections.min(List.of(LONGEST_PAUSE, Collections.max(List.of(pause, spared))));
        return checkpoint.finished() ? Duration.ZERO : context.deadline().atMost(wanted);
    }

    /** Looks and pauses on this thread until the run has ended. An interrupt aborts it. */
    public void follow(Function<JsonNode, PollAttempt> look) {
        while (!checkpoint().finished()) {
            accept(look.apply(checkpoint().pending()));
            try {
                context.deadline().sleep(pause());
            } catch (Deadline.Aborted e) {
                end(e);
            }
        }
    }

    public synchronized void accept(PollAttempt sighting) {
        if (checkpoint.finished()) {
            return;
        }
        Duration longer = pause.plus(pause.dividedBy(4));
        pause = longer.compareTo(LONGEST_PAUSE) < 0 ? longer : LONGEST_PAUSE;
        PollResult look = sighting.look();
        informed = look != null;
        if (look != null) {
            trouble = null;
            judge(look);
        } else if (sighting.fatal()) {
            end(new Failure(requireNonNull(sighting.trouble())));
        } else if (!context.deadline().expired() && !Thread.currentThread().isInterrupted()) {
            trouble = requireNonNull(sighting.trouble());
            context.log().status("Retrying: " + trouble.cause());
        }
        if (context.deadline().expired()) {
            end(context.deadline().timedOut(holdUp()));
        }
    }

    /** Ends the run with a failure, unless it has ended already. */
    public synchronized void end(Throwable why) {
        if (checkpoint.finished()) {
            return;
        }
        var details = new ArrayList<String>();
        if (why instanceof Deadline.TimedOut || why instanceof Deadline.Aborted) {
            abandoned = checkpoint.pending();
            inState(Progress.State.FAILED).stream()
                    .limit(MOST_NAMED)
                    .forEach(failed -> details.addAll(describe(failed).lines().toList()));
        }
        details.addAll(checkpoint.undone());
        Report report = informed ? checkpoint.report() : checkpoint.report().withUnreachedSyncsUnknown();
        checkpoint =
                RunState.of(Engine.failed(report, why, context.log()).report().withErrorDetails(details));
    }

    /** What was pending when the deadline or an abort ended the run. Pass it to {@link Engine#abandon}. */
    public synchronized Optional<JsonNode> abandoned() {
        return Optional.ofNullable(abandoned);
    }

    /** Adds to the run's error what was done about the abandoned work. */
    public synchronized void addAftermath(List<String> sentences) {
        checkpoint = RunState.of(checkpoint.report().withErrorDetails(sentences));
    }

    private void judge(PollResult look) {
        Set<String> known =
                checkpoint.report().waits().stream().map(Wait::describe).collect(Collectors.toSet());
        for (Progress progress : look.progress()) {
            // A failure that ends the run is told by its error.
            if (!known.contains(describe(progress))
                    && (progress.state() != Progress.State.FAILED || look.seeThrough())) {
                pause = FIRST_PAUSE;
                context.log().event(describe(progress));
            }
        }
        Report report = context.log().addTo(checkpoint.report().withProgress(look.progress()));
        checkpoint = new RunState(report, look.pending(), look.undone());
        List<Progress> failed = inState(Progress.State.FAILED);
        List<Progress> waiting = inState(Progress.State.WAITING);
        if (!failed.isEmpty() && (waiting.isEmpty() || !look.seeThrough())) {
            end(new Failure(together(failed)));
        } else if (waiting.isEmpty()) {
            checkpoint = Engine.succeeded(report, context.log());
        } else {
            context.log()
                    .doing(describe(waiting.get(0))
                            + (waiting.size() == 1 ? "" : "\n  and " + (waiting.size() - 1) + " more"));
        }
    }

    private Explanation holdUp() {
        List<Progress> waiting = inState(Progress.State.WAITING);
        if (trouble != null) {
            List<String> lastSeen = waiting.stream()
                    .limit(MOST_NAMED)
                    .map(each -> "Last seen: " + each.explanation().cause())
                    .toList();
            return new Explanation(trouble.cause(), lastSeen, trouble.remedy());
        }
        if (waiting.isEmpty()) {
            return new Explanation(
                    "the changes were written, but their state could not be read in time",
                    List.of(),
                    "Raise the timeout.");
        }
        Explanation all = together(waiting);
        return new Explanation(
                all.cause(), all.details(), "Raise the timeout if it only needs longer. " + all.remedy());
    }

    /** The first object's explanation, with the others' among its details. */
    private static Explanation together(List<Progress> objects) {
        Explanation first = objects.get(0).explanation();
        var details = new ArrayList<>(first.details());
        objects.stream()
                .limit(MOST_NAMED)
                .skip(1)
                .forEach(other -> details.addAll(describe(other).lines().toList()));
        if (objects.size() > MOST_NAMED) {
            details.add("and " + (objects.size() - MOST_NAMED) + " more, which report.json lists");
        }
        return new Explanation(first.cause(), details, first.remedy());
    }

    private static String describe(Progress progress) {
        return progress.explanation().cause()
                + progress.details().stream().map(line -> "\n  " + line).collect(joining());
    }

    private List<Progress> inState(Progress.State state) {
        return checkpoint.report().waits().stream()
                .filter(progress -> progress.state() == state)
                .toList();
    }
}
