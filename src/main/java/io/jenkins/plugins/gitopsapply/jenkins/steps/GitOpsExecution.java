package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import hudson.AbortException;
import hudson.FilePath;
import hudson.model.Computer;
import hudson.model.Result;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.BoundOperation;
import io.jenkins.plugins.gitopsapply.jenkins.Build;
import io.jenkins.plugins.gitopsapply.jenkins.Worker;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Checkpoint;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Options;
import io.jenkins.plugins.gitopsapply.run.Sighting;
import io.jenkins.plugins.gitopsapply.run.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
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
 * are hindered but the wait goes on. An abort interrupts whichever call is under way.
 */
final class GitOpsExecution extends StepExecution {
    private static final long serialVersionUID = 1;

    private final GitOpsStep step;
    private final long endMillis;
    private volatile @Nullable String reportId;
    private volatile boolean inNode;
    /** A {@link Checkpoint} as JSON, from the moment that the writes are over. */
    private volatile @Nullable String checkpoint;

    private transient @Nullable Context run;
    private transient @Nullable BoundOperation operation;
    private transient @Nullable Wait wait;
    private transient @Nullable Thread worker;
    private transient @Nullable Future<?> timer;
    private transient volatile @Nullable Throwable stopped;

    GitOpsExecution(GitOpsStep step, StepContext context) {
        super(context);
        this.step = step;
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
        } else if (timer != null && timer.cancel(false)) {
            schedule(Duration.ZERO, checkpoint == null ? this::begin : wait == null ? this::resume : this::look);
        }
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
        reportId();
        Checkpoint started;
        try {
            inNode = getContext().get(FilePath.class) != null;
            run().deadline().check("the step could not start");
            Build build = build();
            started = operation(build).start(build);
        } catch (IOException | RuntimeException e) {
            started = Engine.failed(step.options().startReport(), Worker.lost(e), run().log());
        }
        wait = new Wait(started, run());
        carryOn(wait);
    }

    private void resume() throws IOException, InterruptedException {
        String stored = checkpoint;
        if (stored == null) {
            stopped = new SynchronousResumeNotSupportedException(getContext());
            var why = new Failure(
                    "Jenkins restarted while this step was planning or writing.",
                    "Run it again; what is already done is not repeated.");
            finish(Engine.failed(step.options().startReport(), why, run().log()).report());
        } else {
            run().log()
                    .event("Waiting again after a restart, for at most "
                            + Durations.format(run().deadline().remaining()) + ".");
            wait = new Wait(Json.read(stored, Checkpoint.class), run());
            look();
        }
    }

    private void look() throws IOException, InterruptedException {
        Wait waiting = requireNonNull(wait);
        if (stopped == null && !waiting.checkpoint().finished()) {
            try {
                Build build = build();
                waiting.accept(operation(build).look(build, waiting.checkpoint().pending()));
            } catch (IOException e) {
                waiting.accept(Sighting.hindered(Explanation.of(Worker.lost(e))));
            } catch (RuntimeException e) {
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
            finish(waiting.checkpoint().report());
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

    private void stopWhatWasStarted(Wait waiting) throws InterruptedException {
        rest();
        try {
            if (waiting.abandoned().isPresent()) {
                Build build = build();
                operation(build).abandon(build, waiting);
            }
        } catch (IOException | Failure e) {
            waiting.addAftermath(List.of("What this step had started could not be looked at again: " + e.getMessage()));
        }
    }

    private void finish(Report report) throws IOException, InterruptedException {
        rest();
        run().log().close();
        var conclusion = Conclusion.draw(step, report, reportId(), required(Run.class), required(TaskListener.class));
        FlowNode node = required(FlowNode.class);
        conclusion
                .warning()
                .ifPresent(warning -> node.addOrReplaceAction(new WarningAction(Result.UNSTABLE).withMessage(warning)));
        Optional.ofNullable(stopped)
                .or(() -> conclusion.failure().map(AbortException::new))
                .ifPresentOrElse(getContext()::onFailure, () -> getContext().onSuccess(conclusion.result()));
    }

    private synchronized void schedule(Duration delay, Stage stage) {
        rest();
        long millis = stopped == null ? delay.toMillis() : 0;
        timer = jenkins.util.Timer.get()
                .schedule(
                        () -> Computer.threadPoolForRemoting.execute(() -> work(stage)), millis, TimeUnit.MILLISECONDS);
    }

    private void work(Stage stage) {
        synchronized (this) {
            worker = Thread.currentThread();
        }
        try {
            stage.run();
        } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
            rest();
            Optional.ofNullable(run).ifPresent(context -> context.log().close());
            getContext().onFailure(requireNonNullElse(stopped, e));
        }
    }

    /** From here on, an abort no longer interrupts this thread. */
    private synchronized void rest() {
        if (Thread.currentThread().equals(worker)) {
            worker = null;
            Thread.interrupted();
        }
    }

    private Build build() throws IOException, InterruptedException {
        Build build = Build.of(getContext());
        if (inNode && build.workspace() == null) {
            throw new IOException("it is offline");
        }
        return build;
    }

    private BoundOperation operation(Build build) throws IOException, InterruptedException {
        if (operation == null) {
            operation = step.bind(build, run());
        }
        return operation;
    }

    private Context run() throws IOException, InterruptedException {
        if (run == null) {
            TaskListener listener = required(TaskListener.class);
            Options options = step.options();
            var deadline = new Deadline(options.timeout(), Duration.ofMillis(endMillis - System.currentTimeMillis()));
            run = new Context(options, deadline, Worker.console(listener));
        }
        return run;
    }

    private String reportId() throws IOException, InterruptedException {
        String id = reportId;
        if (id == null) {
            id = ReportsAction.of(required(Run.class)).reserve(step.title());
            reportId = id;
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
