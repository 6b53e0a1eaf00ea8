package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.manifest.Input;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.Reply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.Options;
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
public final class Argo {
    private final String yaml;
    private final Set<Settings.Switch> switches = EnumSet.noneOf(Settings.Switch.class);
    private Connection connection = connection(token());
    private Variables variables = Variables.NONE;
    private List<String> ignore = List.of();
    private Duration timeout = Duration.ofMinutes(2);
    private Consumer<String> watcher = line -> {};
    private int maxDeletes = Settings.DEFAULT_MAX_DELETES;
    private @Nullable Boolean cascade;
    private @Nullable String owner;
    private @Nullable String expectPlan;

    private Argo(String yaml) {
        this.yaml = yaml;
    }

    public static Argo given(String... documents) {
        return new Argo(String.join("\n---\n", documents));
    }

    public static Login token() {
        return new Login.Token(Lab.setting("CI_TOKEN"));
    }

    public static Connection connection(Login login) {
        return connection(Lab.setting("INGRESS"), login);
    }

    public static Connection connection(String url, Login login) {
        return new Connection(
                new Endpoint(url, new Tls(Lab.certificate(), false, null, null), Map.of(), null), login, false);
    }

    /** Calls the REST API directly, to play another user of it. */
    public static Reply call(String token, String method, String path, @Nullable String body) {
        var endpoint =
                new Endpoint(Lab.setting("ARGOCD"), Tls.DEFAULT, Map.of("Authorization", "Bearer " + token), null);
        Duration patience = Duration.ofMinutes(1);
        return new Http(endpoint, Deadline.after(patience))
                .send(
                        new Request.Builder()
                                .url(endpoint.url() + "/api/v1/" + path)
                                .method(method, body == null ? null : Http.body("application/json", body)),
                        patience);
    }

    public static JsonNode asAdmin(String method, String path, @Nullable String body) {
        Reply reply = call(Lab.setting("CI_TOKEN"), method, path, body);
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

    public Argo with(Settings.Switch... more) {
        switches.addAll(List.of(more));
        return this;
    }

    public Argo deploying() {
        return with(Settings.Switch.SYNC, Settings.Switch.WAIT);
    }

    public Argo unvalidated() {
        return with(Settings.Switch.SKIP_VALIDATION);
    }

    public Argo through(Connection value) {
        connection = value;
        return this;
    }

    public Argo variables(Map<String, String> plain, Map<String, String> secret) {
        variables = new Variables(plain, secret);
        return this;
    }

    public Argo ignoring(String... paths) {
        ignore = List.of(paths);
        return this;
    }

    public Argo within(int seconds) {
        timeout = Duration.ofSeconds(seconds);
        return this;
    }

    /** Does something, once, at the moment when the console shows these words. */
    public Argo when(String words, Runnable action) {
        watcher = watcher.andThen(Result.once(words, action));
        return this;
    }

    public Argo cascade(boolean value) {
        cascade = value;
        return this;
    }

    public Argo owner(String value) {
        owner = value;
        return this;
    }

    public Argo pruning(String name, int most) {
        maxDeletes = most;
        return owner(name).with(Settings.Switch.PRUNE);
    }

    public static Result get(String kind, List<String> names, @Nullable String selector, boolean export) {
        var operation = new GetOperation(connection(token()), kind, names, selector, export);
        return Result.of(operation, new Options(Action.GET, Duration.ofMinutes(2), null, null));
    }

    public Argo expecting(Report plan) {
        expectPlan = requireNonNull(plan.digest());
        return this;
    }

    public Result plan() {
        return run(Action.PLAN);
    }

    public Result apply() {
        return run(Action.APPLY);
    }

    public Result destroy() {
        return run(Action.DESTROY);
    }

    public Operation operation() {
        return new ApplyOperation(
                connection,
                Input.of(Text.of("in.yaml", yaml), variables),
                null,
                new Settings(switches, ignore, cascade, owner, maxDeletes));
    }

    public Result run(Action action) {
        return Result.of(operation(), new Options(action, timeout, expectPlan, null), watcher);
    }

    /** Applies, and checks that the next plan is empty. */
    public Report settle() {
        Report applied = apply().succeeded();
        Result next = plan();
        assertThat(next.succeeded().changed()).as(next.console()).isFalse();
        return applied;
    }
}
