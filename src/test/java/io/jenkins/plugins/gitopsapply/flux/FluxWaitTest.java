package io.jenkins.plugins.gitopsapply.flux;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoses;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Takes the polls of a wait one by one, so that no test depends on when a controller answers. */
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class FluxWaitTest {
    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);
    private final String source = FluxCluster.source(flux.namespace);
    private final String root = FluxCluster.root(flux.namespace);

    @AutoClose
    private final RunLog log = new RunLog(line -> {});

    private SteppedRun run() {
        return new SteppedRun(flux.operation(), RunOptions.of(RunAction.APPLY, flux.timeout), log);
    }

    private RunState start() {
        flux.waits = true;
        RunState started = run().start();
        assertThat(started.finished()).as("%s", started.report().error()).isFalse();
        return started;
    }

    /** The state of the GitRepository and of the Kustomization. */
    private List<String> poll(RunState started) {
        return run().advance(started, flux.timeout).report().waits().stream()
                .skip(2)
                .map(progress -> progress.state().word())
                .toList();
    }

    private void bothAt(String commit) {
        Stream.of(source, root).forEach(path -> FluxControllers.report(path, "Succeeded", "", "main@sha1:" + commit));
    }

    @Test
    void ignoresOlderStatusAndAcceptsOnlyItsCommitOrALaterOne() {
        String older = repository.commit("main", Map.of("README", "1"));
        flux.apply().succeeded();
        FluxControllers.report(source, "AuthenticationFailed", "old", "");
        FluxControllers.report(root, "Succeeded", "old", "main@sha1:" + repository.head());

        RunState started = start();
        assertThat(poll(started)).containsExactly("waiting", "waiting");
        bothAt(older);
        assertThat(poll(started)).containsExactly("waiting", "waiting");
        bothAt(repository.commit("main", Map.of("README", "2")));
        assertThat(poll(started)).containsExactly("ready", "ready");

        FluxControllers.report(root, "BuildFailed", "broken", "main@sha1:" + older);
        assertThat(poll(started)).containsExactly("ready", "waiting");
        FluxControllers.report(root, "BuildFailed", "broken", "main@sha1:" + repository.head());
        FluxCluster.patch(source, "spec: {suspend: true}");
        assertThat(poll(started)).containsExactly("failed", "failed");
    }

    @Test
    void failsWhenALaterCommitReplacesOurFiles() {
        RunState started = start();

        repository.commitEdit(flux.file("gotk-sync.yaml"), "s/1m0s/5m0s/");
        bothAt(repository.head());

        Explanation error =
                requireNonNull(run().advance(started, flux.timeout).report().error());
        assertThat(error.text()).contains("was superseded", "gotk-sync.yaml");
        assertThat(error.code()).isEqualTo(ErrorCode.SUPERSEDED);
    }

    @Test
    void givesUpOnARefusedLoginButNotOnAnUnreachableHost() {
        RunState started = start();
        Map.of(
                        "unable to clone 'https://localhost/a': authentication required: Invalid token", "failed",
                        "unable to list remote for 'https://localhost/a': authorization failed", "failed",
                        "unable to clone: repository not found: git repository: 'https://localhost/a'", "failed",
                        "unable to clone 'ssh://localhost/a': ssh: handshake failed: ssh: unable to authenticate",
                                "failed",
                        "unable to clone 'ssh://localhost/a': ssh: handshake failed: knownhosts: key mismatch",
                                "failed",
                        "unable to clone 'ssh://localhost/a': ssh: handshake failed: EOF", "waiting",
                        "unable to clone 'https://localhost/a': dial tcp: i/o timeout", "waiting")
                .forEach((words, state) -> {
                    FluxControllers.report(
                            source, "GitOperationFailed", "failed to checkout and determine revision: " + words, "");
                    assertThat(poll(started)).as(words).startsWith(state);
                });
    }

    @Test
    void judgesByTheRefThatAPatchPutsInPlace() {
        flux.kustomization = BootstrapRun.kustomization(
                "patches: [{target: {kind: GitRepository}, patch: '- {op: replace, path: /spec/ref, value: {semver: 1.x}}'}]");
        RunState started = start();

        FluxControllers.report(source, "Succeeded", "", "1.2.0@sha1:" + "b".repeat(40));
        FluxControllers.report(root, "Succeeded", "", "1.1.0@sha1:" + "a".repeat(40));
        assertThat(poll(started)).containsExactly("ready", "waiting");
        FluxControllers.report(root, "Succeeded", "", "1.2.0@sha1:" + "b".repeat(40));
        assertThat(poll(started)).containsExactly("ready", "ready");
    }

    @Test
    void namesEachObjectThatIsNotReadyAtTheDeadline() {
        RunState started = start();
        FluxCluster.patch(
                FluxCluster.deployment(flux.namespace, "source-controller") + "/status",
                "status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1}");
        FluxCluster.kubectl("", "-n", flux.namespace, "run", "stuck", "--image=none", "--labels=app=source-controller");
        FluxCluster.patch(
                "api/v1/namespaces/" + flux.namespace + "/pods/stuck/status",
                "status: {containerStatuses: [{name: stuck, state: {waiting: {reason: ImagePullBackOff, message: denied}}}]}");
        FluxCluster.create("api/v1/namespaces/" + flux.namespace + "/events", """
        {metadata: {name: pull}, type: Warning, reason: Failed, message: no such image,
         involvedObject: {kind: Pod, namespace: %s, name: stuck, uid: '%s'}}
        """.formatted(
                flux.namespace,
                Json.text(FluxCluster.get("api/v1/namespaces/" + flux.namespace + "/pods/stuck"), "/metadata/uid")));
        FluxControllers.report(source, "GitOperationFailed", "no route to host", "");

        RunState polled = run().advance(started, flux.timeout);

        assertThat(run().timeOut(polled).replace(flux.namespace, "NS")).startsWith("""
                Timed out after 3m: Deployment "NS/source-controller" has 0 of 1 updated replicas available.
                  Pod stuck: ImagePullBackOff: denied
                  Deployment "NS/kustomize-controller" has not begun to roll out.
                  GitRepository "NS/NS" is not Ready: GitOperationFailed.
                    no route to host
                  Kustomization "NS/NS" has not been reconciled since this run asked.
                """);
        var poll = new PollContext(
                flux.operation(), RunContext.starting(RunOptions.of(RunAction.APPLY, flux.timeout), log));
        assertThat(Diagnoses.of(polled.report().waits(), Progress.State.WAITING, poll)
                        .get(0)
                        .diagnosisLines())
                .containsExactly("Pod stuck:", "  Warning event Failed: no such image");
    }
}
