package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.get.GetFilter;
import io.jenkins.plugins.gitopsapply.argocd.get.GetOperation;
import io.jenkins.plugins.gitopsapply.argocd.get.GetOutput;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Runs manifests against the lab's Argo CD, through nginx, as a front end would. */
public final class ManifestRun {
    private final String yaml;
    private final Set<ApplyOptions.Switch> switches = EnumSet.noneOf(ApplyOptions.Switch.class);
    private final Set<DeployOption> deploy = EnumSet.noneOf(DeployOption.class);
    private ArgoCdConnection connection = connection(token());
    private Variables variables = Variables.NONE;
    private List<String> ignore = List.of();
    private Duration timeout = Duration.ofMinutes(2);
    private Consumer<String> watcher = line -> {};
    private int maxDeletes = ApplyOptions.DEFAULT_MAX_DELETES;
    private @Nullable Boolean cascade;
    private @Nullable String owner;
    private @Nullable String expectPlan;

    private ManifestRun(String yaml) {
        this.yaml = yaml;
    }

    public static ManifestRun given(String... documents) {
        return new ManifestRun(String.join("\n---\n", documents));
    }

    public static ArgoCdLogin token() {
        return new ArgoCdLogin.TokenLogin(Lab.setting("CI_TOKEN"));
    }

    public static ArgoCdConnection connection(ArgoCdLogin login) {
        return connection(Lab.setting("INGRESS"), login);
    }

    public static ArgoCdConnection connection(String url, ArgoCdLogin login) {
        return new ArgoCdConnection(
                new Endpoint(url, new Tls(Lab.certificate(), false, null, null), Map.of(), null), login, false);
    }

    /** Calls the REST API directly, to play another user of it. */
    public static HttpReply call(String token, String method, String path, @Nullable String body) {
        var endpoint =
                new Endpoint(Lab.setting("ARGOCD"), Tls.DEFAULT, Map.of("Authorization", "Bearer " + token), null);
        Duration limit = Duration.ofMinutes(1);
        return new Http(endpoint, Deadline.after(limit))
                .send(
                        new Request.Builder()
                                .url(endpoint.url() + "/api/v1/" + path)
                                .method(method, body == null ? null : Http.body("application/json", body)),
                        limit);
    }

    public static JsonNode asAdmin(String method, String path, @Nullable String body) {
        HttpReply reply = call(Lab.setting("CI_TOKEN"), method, path, body);
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
        return reply.json();
    }

    /** Whether the lab's Argo CD is of this release or a later one. */
    public static boolean atLeast(int major, int minor) {
        return Arrays.compare(
                        Stream.of(Lab.setting("ARGOCD_VERSION").split("\\."))
                                .mapToInt(Integer::parseInt)
                                .toArray(),
                        new int[] {major, minor})
                >= 0;
    }

    public ManifestRun with(DeployOption... more) {
        deploy.addAll(List.of(more));
        return this;
    }

    public ManifestRun with(ApplyOptions.Switch... more) {
        switches.addAll(List.of(more));
        return this;
    }

    public ManifestRun deploying() {
        return with(DeployOption.SYNC, DeployOption.WAIT);
    }

    public ManifestRun unvalidated() {
        return with(ApplyOptions.Switch.SKIP_VALIDATION);
    }

    public ManifestRun through(ArgoCdConnection value) {
        connection = value;
        return this;
    }

    public ManifestRun variables(Map<String, String> plain, Map<String, String> secret) {
        variables = new Variables(plain, secret);
        return this;
    }

    public ManifestRun ignoring(String... paths) {
        ignore = List.of(paths);
        return this;
    }

    public ManifestRun within(int seconds) {
        timeout = Duration.ofSeconds(seconds);
        return this;
    }

    /** Does something, once, at the moment when the console shows these words. */
    public ManifestRun when(String words, Runnable action) {
        watcher = watcher.andThen(RunResult.once(words, action));
        return this;
    }

    public ManifestRun cascade(boolean value) {
        cascade = value;
        return this;
    }

    public ManifestRun owner(String value) {
        owner = value;
        return this;
    }

    public ManifestRun pruning(String name, int most) {
        maxDeletes = most;
        return owner(name).with(ApplyOptions.Switch.PRUNE);
    }

    public static RunResult get(String kind, List<String> names, @Nullable String selector, boolean export) {
        var operation = new GetOperation(
                connection(token()),
                new GetFilter(kind, names, selector, null, false),
                new GetOutput(export, false, null));
        return RunResult.of(operation, new RunOptions(RunAction.GET, Duration.ofMinutes(2), null, null));
    }

    public ManifestRun expecting(Report plan) {
        expectPlan = requireNonNull(plan.digest());
        return this;
    }

    public RunResult plan() {
        return run(RunAction.PLAN);
    }

    public RunResult apply() {
        return run(RunAction.APPLY);
    }

    public RunResult destroy() {
        return run(RunAction.DESTROY);
    }

    public Operation operation() {
        return new ApplyOperation(
                connection,
                ManifestInput.of(InputText.of("in.yaml", yaml), variables),
                null,
                new ApplyOptions(switches, new DeployOptions(deploy), ignore, cascade, owner, maxDeletes));
    }

    public RunResult run(RunAction action) {
        return RunResult.of(operation(), new RunOptions(action, timeout, expectPlan, null), watcher);
    }

    /** Applies, and checks that the next plan is empty. */
    public Report settle() {
        Report applied = apply().succeeded();
        RunResult next = plan();
        assertThat(next.succeeded().changed()).as(next.console()).isFalse();
        return applied;
    }
}
