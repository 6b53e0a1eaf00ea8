package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import hudson.AbortException;
import hudson.FilePath;
import hudson.model.Computer;
import hudson.model.Result;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.BuildSecrets;
import io.jenkins.plugins.gitopsapply.jenkins.console.BuildConsole;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import jenkins.util.Timer;
import org.jenkinsci.plugins.workflow.actions.WarningAction;
import org.jenkinsci.plugins.workflow.graph.FlowNode;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jenkinsci.plugins.workflow.steps.SynchronousResumeNotSupportedException;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Schedules a {@link RunDriver} for a Pipeline step, and stores its state. No thread is held between phases or polls.
 *
 * <p>A phase begins only once Pipeline has saved the state before it. So after a restart the step plans again or waits
 * on, until its original deadline; only a restart during the writes fails it, as non-resumable, with a report that has
 * the plan. While the agent is away, polls fail but the wait goes on.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Only the save before a new phase is waited for.
@Restricted(NoExternalUse.class)
public class GitOpsExecution extends StepExecution {
    private static final long serialVersionUID = 1;

    /** The step as XML. Pipeline stores it encrypted, which matters since an argument may hold one of the build's secrets. */
    private final @Nullable Secret encryptedStep;

    /** In its place, in a Pipeline that was paused in format 1. */
    private final @Nullable GitOpsStep step = null;

    private final long endMillis;
    private volatile @Nullable String reportId;
    private volatile boolean inNode;

    /** The {@link RunState} as JSON. Format 1 had none until the writes were over. */
    private volatile @Nullable String checkpoint;

    private transient @Nullable GitOpsStep arguments;
    private transient @Nullable RunContext run;
    private transient @Nullable RunDriver driver;
    private transient volatile @Nullable RunPhase phase;

    /** See {@link RunState#endMillis}. */
    private transient volatile long movedEndMillis;

    /** The work that is due, until one thread takes it. */
    private transient @Nullable Work next;

    private transient @Nullable Future<?> timer;
    private transient volatile @Nullable Throwable stopped;

    /** Whether the next poll is to follow the one under way with no pause. */
    private transient boolean pollAtOnce;

    protected GitOpsExecution(GitOpsStep step, StepContext context) {
        super(context);
        this.encryptedStep = Secret.fromString(Run.XSTREAM2.toXML(step));
        this.endMillis = System.currentTimeMillis() + step.options().timeout().toMillis();
    }

    @Override
    public boolean start() {
        schedule(Duration.ZERO, this::begin);
        return false;
    }

    @Override
    public void onResume() {
        schedule(Duration.ZERO, this::resume);
    }

    @Override
    public synchronized void stop(Throwable cause) {
        stopped = cause;
        if (driver != null) {
            driver.abort();
        }
        Optional.ofNullable(next).ifPresent(this::dispatch);
    }

    @Override
    public boolean blocksRestart() {
        return phase != RunPhase.WAIT;
    }

    @Override
    public String getStatus() {
        return "in the phase " + requireNonNullElse(phase, RunPhase.PLAN) + ", until "
                + Instant.ofEpochMilli(movedEndMillis == 0 ? endMillis : movedEndMillis);
    }

    /** Called once in each JVM. */
    protected Runner runner(GitOpsStep stored, Run<?, ?> build, Supplier<BuildContext> place, RunContext context) {
        return stored.runner(build, place, context);
    }

    /** Called with each state of the wait that is not its last. */
    protected void onPoll(RunState state) {}

    /** Called once the run has finished, before its outcome is shown. */
    protected void beforeOutcome(RunLog log) {}

    /** Runs what ends the step, now or later. */
    protected void end(Runnable ending) {
        ending.run();
    }

    /** Cuts the pause before the next poll short. */
    protected final synchronized void pollNow() {
        if (next != null && phase == RunPhase.WAIT) {
            dispatch(next);
        } else {
            pollAtOnce = true;
        }
    }

    private synchronized void schedulePoll(RunState state, Duration pause) {
        if (stopped == null && state.phase() == RunPhase.WAIT) {
            onPoll(state);
        }
        schedule(pollAtOnce ? Duration.ZERO : pause, () -> advance(state));
        pollAtOnce = false;
    }

    private void begin() throws IOException, InterruptedException {
        RunState state = RunState.planning(run().options());
        reportId();
        try {
            inNode = getContext().get(FilePath.class) != null;
        } catch (IOException e) {
            // Only a node block whose agent is offline fails to answer.
            inNode = true;
        }
        store(state);
        advance(state);
    }

    private void resume() throws IOException, InterruptedException {
        String json = checkpoint;
        if (json == null && encryptedStep != null) {
            begin();
            return;
        }
        RunState state = driver().resume(
                        json == null ? RunState.writingUnknownPlan(run().options()) : Json.read(json, RunState.class));
        if (state.finished()) {
            finish(state.report(), new SynchronousResumeNotSupportedException(getContext()));
        } else {
            phase = state.phase();
            advance(state);
        }
    }

    private void advance(RunState current) throws IOException, InterruptedException {
        RunDriver.Transition transition = driver().advance(current);
        RunState state = transition.state();
        if (state.finished()) {
            finish(state.report(), null);
        } else if (state.phase() == RunPhase.UNDO) {
            advance(state);
        } else if (state.phase() == current.phase()) {
            store(state);
            schedulePoll(state, transition.pause());
        } else {
            advanceOnceSaved(state);
        }
    }

    /** If the save never ends, the deadline or an abort ends the step, and the driver writes nothing after either. */
    private void advanceOnceSaved(RunState state) throws IOException, InterruptedException {
        ListenableFuture<Void> saved = store(state);
        Work work = () -> {
            try {
                if (saved.isDone()) {
                    saved.get();
                }
            } catch (ExecutionException e) {
                advance(driver().fail(
                                state,
                                new Failure(
                                                "Pipeline could not save its state: " + e.getCause(),
                                                "Fix that and run again.")
                                        .causedBy(e)));
                return;
            }
            advance(state);
        };
        schedule(run().deadline().remaining().plusMillis(1), work);
        saved.addListener(() -> dispatch(work), Runnable::run);
    }

    /** Until the save is done, a restart goes by the state before. */
    private ListenableFuture<Void> store(RunState state) {
        String json = Json.write(state);
        movedEndMillis = state.endMillis();
        phase = state.phase();
        if (json.equals(checkpoint)) {
            return Futures.immediateVoidFuture();
        }
        checkpoint = json;
        return getContext().saveState();
    }

    /** @param thrown what the step throws whatever its arguments say, unless it was aborted */
    private void finish(Report report, @Nullable Throwable thrown) throws IOException, InterruptedException {
        beforeOutcome(run().log());
        run().log().close();
        var outcome =
                StepOutcome.publish(step(), report, reportId(), required(Run.class), required(TaskListener.class));
        FlowNode node = required(FlowNode.class);
        outcome.warning()
                .ifPresent(warning -> node.addOrReplaceAction(new WarningAction(Result.UNSTABLE).withMessage(warning)));
        end(() -> Optional.ofNullable(stopped)
                .or(() -> Optional.ofNullable(thrown))
                .or(() -> outcome.failure().map(AbortException::new))
                .ifPresentOrElse(getContext()::onFailure, () -> getContext().onSuccess(outcome.result())));
    }

    private synchronized void schedule(Duration delay, Work work) {
        next = work;
        if (delay.isZero() || stopped != null) {
            dispatch(work);
        } else {
            timer = Timer.get().schedule(() -> dispatch(work), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** The timer, a save and an abort can each ask for the same work, which runs once. */
    private synchronized void dispatch(Work work) {
        if (!work.equals(next)) {
            return;
        }
        next = null;
        Optional.ofNullable(timer).ifPresent(due -> due.cancel(false));
        Computer.threadPoolForRemoting.execute(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                failWith(e);
            }
        });
    }

    private synchronized void failWith(Throwable why) {
        Optional.ofNullable(driver).ifPresent(RunDriver::close);
        Optional.ofNullable(run).ifPresent(context -> context.log().close());
        end(() -> getContext().onFailure(requireNonNullElse(stopped, why)));
    }

    private RunDriver driver() throws IOException, InterruptedException {
        synchronized (this) {
            if (driver != null) {
                return driver;
            }
        }
        var made = new RunDriver(runner(step(), required(Run.class), this::build, run()), run());
        synchronized (this) {
            driver = made;
            if (stopped != null) {
                made.abort();
            }
        }
        return made;
    }

    private BuildContext build() {
        try {
            BuildContext build = BuildContext.of(getContext());
            if (inNode && build.workspace() == null) {
                throw new IOException("it is offline");
            }
            return build;
        } catch (IOException e) {
            throw AgentDispatcher.lost(e);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
    }

    private GitOpsStep step() {
        if (arguments == null) {
            arguments = encryptedStep == null
                    ? requireNonNull(step)
                    : (GitOpsStep) Run.XSTREAM2.fromXML(encryptedStep.getPlainText());
        }
        return arguments;
    }

    private RunContext run() throws IOException, InterruptedException {
        if (run == null) {
            RunLog log = BuildConsole.of(required(TaskListener.class))
                    .openLog(step().argumentNames(ArgumentNames.PIPELINE), BuildSecrets.of(getContext()));
            RunOptions options = step().options(log.secrets());
            var deadline = new Deadline(options.timeout(), Duration.ofMillis(endMillis - System.currentTimeMillis()));
            run = new RunContext(options, deadline, log);
        }
        return run;
    }

    private String reportId() throws IOException, InterruptedException {
        String id = reportId;
        if (id == null) {
            id = step().reserveReport(required(Run.class), run().options());
            reportId = id;
        }
        return id;
    }

    private <T> T required(Class<T> type) throws IOException, InterruptedException {
        return requireNonNull(getContext().get(type), type.getName());
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }
}
