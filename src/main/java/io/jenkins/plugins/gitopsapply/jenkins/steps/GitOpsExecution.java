package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import hudson.AbortException;
import hudson.FilePath;
import hudson.model.Computer;
import hudson.model.Result;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BoundOperation;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.BuildSecrets;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.PollAttempt;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import jenkins.util.Timer;
import org.jenkinsci.plugins.workflow.actions.WarningAction;
import org.jenkinsci.plugins.workflow.graph.FlowNode;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.jenkinsci.plugins.workflow.steps.SynchronousResumeNotSupportedException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step without holding a thread while it waits.
 *
 * <p>Planning and writing are one call to the agent. If Jenkins restarts during it, the step fails as non-resumable and
 * is safe to retry. What that call returns is stored, and from then on each look is scheduled by a timer, so a restart
 * only means binding the credentials again and looking on until the original deadline. While the agent is away, looks
 * are hindered but the wait goes on. An abort interrupts whichever call is under way, and lets no other begin.
 */
final class GitOpsExecution extends StepExecution {
    private static final long serialVersionUID = 1;

    /** The step as XML. Pipeline stores it encrypted, which matters since an argument may hold one of the build's secrets. */
    private final @Nullable Secret encryptedStep;
    /** In its place, in a Pipeline that was paused by a release that did not encrypt it. */
    private final @Nullable GitOpsStep step = null;

    private final long endMillis;
    private volatile @Nullable String reportId;
    private volatile boolean inNode;
    /** A {@link RunState} as JSON, from the moment that the writes are over. */
    private volatile @Nullable String checkpoint;

    private transient @Nullable GitOpsStep arguments;
    private transient @Nullable RunContext run;
    private transient @Nullable BoundOperation operation;
    private transient @Nullable Wait wait;
    /** The stage that is due, until one thread takes it. */
    private transient @Nullable Stage next;
    /** The thread that an abort must interrupt. */
    private transient @Nullable Thread worker;

    private transient volatile @Nullable Throwable stopped;

    GitOpsExecution(GitOpsStep step, StepContext context) {
        super(context);
        this.arguments = step;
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
        if (worker != null) {
            worker.interrupt();
        }
        dispatch();
    }

    @Override
    public boolean blocksRestart() {
        return checkpoint == null;
    }

    @Override
    public String getStatus() {
        return (checkpoint == null ? "planning and applying" : "waiting") + ", until "
                + Instant.ofEpochMilli(endMillis);
    }

    private void begin() throws IOException, InterruptedException {
        RunContext context = run();
        reportId();
        RunState started;
        try {
            inNode = getContext().get(FilePath.class) != null;
            context.deadline().check("the step could not start");
            BuildContext build = build();
            BoundOperation bound = abortable(() -> operation(build, context));
            started = abortable(() -> bound.start(build));
        } catch (IOException | RuntimeException | Error e) {
            started = Engine.failed(context.options().startReport(), AgentDispatcher.lost(e), context.log());
        }
        wait = new Wait(started, context);
        carryOn(wait);
    }

    private void resume() throws IOException, InterruptedException {
        String stored = checkpoint;
        if (stored == null) {
            var why = new Failure(
                    "Jenkins restarted while this step was planning or writing.",
                    "Run it again; what is already done is not repeated.");
            finish(
                    BoundOperation.unanswered(run(), why).report(),
                    new SynchronousResumeNotSupportedException(getContext()));
        } else {
            run().log()
                    .event("Waiting again after a restart, for at most "
                            + Durations.format(run().deadline().remaining()) + ".");
            wait = new Wait(Json.read(stored, RunState.class), run());
            look();
        }
    }

    private void look() throws IOException, InterruptedException {
        Wait waiting = requireNonNull(wait);
        RunContext context = run();
        if (stopped == null && !waiting.checkpoint().finished()) {
            try {
                BuildContext build = build();
                BoundOperation bound = abortable(() -> operation(build, context));
                abortable(() -> {
                    waiting.accept(bound.look(build, waiting.checkpoint().pending()));
                    return waiting;
                });
            } catch (IOException e) {
                waiting.accept(PollAttempt.hindered(Explanation.of(AgentDispatcher.lost(e))));
            } catch (RuntimeException | Error e) {
                waiting.end(e);
            }
        }
        carryOn(waiting);
    }

    private void carryOn(Wait waiting) throws IOException, InterruptedException {
        if (stopped != null) {
            waiting.end(new Deadline.Aborted());
        }
        if (waiting.checkpoint().finished()) {
            stopWhatWasStarted(waiting);
            finish(waiting.checkpoint().report(), null);
            return;
        }
        String latest = Json.write(waiting.checkpoint());
        if (!latest.equals(checkpoint)) {
            checkpoint = latest;
            save();
        }
        schedule(waiting.pause(), this::look);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Until the save is done, a restart goes by the one before.
    private void save() {
        getContext().saveState();
    }

    private void stopWhatWasStarted(Wait waiting) throws IOException, InterruptedException {
        RunContext context = run();
        try {
            if (waiting.abandoned().isPresent()) {
                BuildContext build = build();
                operation(build, context).abandon(build, waiting);
            }
        } catch (IOException | RuntimeException | Error e) {
            BoundOperation.notAbandoned(waiting, AgentDispatcher.lost(e), context);
        }
    }

    /** @param thrown what the step throws whatever its arguments say, unless it was aborted */
    private void finish(Report report, @Nullable Throwable thrown) throws IOException, InterruptedException {
        run().log().close();
        var conclusion =
                StepOutcome.draw(step(), report, reportId(), required(Run.class), required(TaskListener.class));
        FlowNode node = required(FlowNode.class);
        conclusion
                .warning()
                .ifPresent(warning -> node.addOrReplaceAction(new WarningAction(Result.UNSTABLE).withMessage(warning)));
        Optional.ofNullable(stopped)
                .or(() -> Optional.ofNullable(thrown))
                .or(() -> conclusion.failure().map(AbortException::new))
                .ifPresentOrElse(getContext()::onFailure, () -> getContext().onSuccess(conclusion.result()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A timer whose stage an abort has taken finds nothing to do.
    private synchronized void schedule(Duration delay, Stage stage) {
        next = stage;
        if (delay.isZero() || stopped != null) {
            dispatch();
        } else {
            Timer.get().schedule(this::dispatch, delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void dispatch() {
        Stage stage = next;
        next = null;
        if (stage != null) {
            Computer.threadPoolForRemoting.execute(() -> work(stage));
        }
    }

    private void work(Stage stage) {
        try {
            stage.run();
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            Optional.ofNullable(run).ifPresent(context -> context.log().close());
            getContext().onFailure(requireNonNullElse(stopped, e));
        }
    }

    /**
     * Does work that an abort interrupts, and refuses it after one. No other work is interrupted, since that would break
     * the writing of Jenkins' files.
     */
    private <T> T abortable(Supplier<T> work) {
        synchronized (this) {
            if (stopped != null) {
                throw new Deadline.Aborted();
            }
            worker = Thread.currentThread();
        }
        try {
            return work.get();
        } finally {
            synchronized (this) {
                worker = null;
                Thread.interrupted();
            }
        }
    }

    private BuildContext build() throws IOException, InterruptedException {
        BuildContext build = BuildContext.of(getContext());
        if (inNode && build.workspace() == null) {
            throw new IOException("it is offline");
        }
        return build;
    }

    private BoundOperation operation(BuildContext build, RunContext context) {
        if (operation == null) {
            operation = step().bind(build, context);
        }
        return operation;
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
            RunLog log = AgentDispatcher.console(required(TaskListener.class), BuildSecrets.of(getContext()));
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
            save();
        }
        return id;
    }

    private <T> T required(Class<T> type) throws IOException, InterruptedException {
        return requireNonNull(getContext().get(type), type.getName());
    }

    private interface Stage {
        void run() throws IOException, InterruptedException;
    }
}
