package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reconciliation that a test adjusts before each run. It starts with no access to Git. */
final class ReconcileRun {
    private final FluxNamespace flux;
    String kubeconfig = FluxCluster.kubeconfig();
    List<GitLogin> logins = List.of();
    boolean request = true;
    boolean force;
    boolean reset;
    int seconds = 90;
    Consumer<String> watcher = line -> {};

    @Nullable
    String revision;

    ReconcileRun(FluxNamespace flux) {
        this.flux = flux;
    }

    /** @param names each as KIND/NAME */
    RunResult apply(String... names) {
        return run(RunAction.APPLY, named(names));
    }

    FluxSelection named(String... names) {
        return new FluxSelection(
                Stream.of(names)
                        .map(name -> name.replace("/", "/" + flux.name() + "/"))
                        .toList(),
                null,
                null);
    }

    RunResult run(RunAction action, FluxSelection selection) {
        var operation = new FluxReconcile(
                new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig)), null, null, null),
                selection,
                new ReconcileOptions(revision, request, force, reset),
                new GitAccess(null, null, logins));
        return RunResult.of(operation, new RunOptions(action, Duration.ofSeconds(seconds), null, null), watcher);
    }

    /** The console of a run that is still waiting when the console shows these words, and that is then aborted. */
    String waitsWith(String words, String name) {
        Thread test = Thread.currentThread();
        watcher = RunResult.once(words, test::interrupt);
        RunResult result = apply(name);
        watcher = line -> {};
        Thread.interrupted();
        assertThat(result.report().outcome()).as(result.console()).isEqualTo(Outcome.ABORTED);
        return result.console();
    }
}
