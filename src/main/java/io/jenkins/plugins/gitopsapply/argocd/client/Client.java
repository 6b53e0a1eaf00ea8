package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.Reply;
import io.jenkins.plugins.gitopsapply.run.Context;
import java.time.Duration;
import java.util.function.Supplier;
import okhttp3.Request;

/** Calls to one Argo CD as one user, over plain HTTP/1.1, which passes every ingress. */
public final class Client {
    private static final Duration READ_PATIENCE = Duration.ofSeconds(30);
    /** Argo CD renders an application's manifests before it answers a write or a refresh. */
    private static final Duration SLOW_PATIENCE = Duration.ofMinutes(3);
    /** A login takes up to a second, and a wait would otherwise log in for each look. */
    private static final Cache<Connection, String> SESSIONS = new Cache<>(Duration.ofMinutes(30));

    private final Connection connection;
    private final Context context;
    private final Http http;

    public Client(Connection connection, Context context) {
        this.connection = connection;
        this.context = context;
        this.http = new Http(connection.endpoint(), context.deadline());
    }

    /** The same server and user, under another deadline. */
    public Client within(Deadline deadline) {
        return new Client(connection, new Context(context.options(), deadline, context.log()));
    }

    public Context context() {
        return context;
    }

    /** Makes first contact and checks the credential. */
    public Server greet() {
        String url = connection.endpoint().url();
        String version = FirstContact.version(connection, http, context);
        String user = user();
        JsonNode settings = get("read Argo CD's settings", Route.to("settings"));
        String namespace = Json.text(settings, "/controllerNamespace");
        return new Server(
                url,
                version,
                user,
                namespace.isEmpty() ? "argocd" : namespace,
                settings.path("appsInAnyNamespaceEnabled").asBoolean(),
                Json.text(settings, "/appLabelKey"));
    }

    /** A bad token is no error to this call, and with anonymous access it is none to any other. */
    private String user() {
        for (int attempt = 0; ; attempt++) {
            String token = token();
            JsonNode user = get("check the credential", Route.to("session", "userinfo"));
            if (user.path("loggedIn").asBoolean()) {
                return Json.text(user, "/username");
            }
            if (attempt > 0 || connection.login() instanceof Login.Token) {
                throw new Failure(
                        connection.endpoint().url()
                                + " does not accept the token: it has expired, was revoked or is another server's.",
                        "Make a new token, and store it in place of this one.");
            }
            SESSIONS.forget(connection, token);
        }
    }

    /** Reads, and retries what is transient. {@code attempt} continues "Could not …". */
    public JsonNode get(String attempt, Route route) {
        return context.retry().call(() -> getOnce(attempt, route));
    }

    public JsonNode getOnce(String attempt, Route route) {
        return call(attempt, () -> new Request.Builder().url(route.on(http)), READ_PATIENCE);
    }

    /** As {@link #getOnce}, but gives a missing node for an object that is not found. */
    public JsonNode findOnce(String attempt, Route route) {
        try {
            return getOnce(attempt, route);
        } catch (ApiError e) {
            if (e.notFound()) {
                return MissingNode.getInstance();
            }
            throw e;
        }
    }

    /** A read that Argo CD holds until its controller has acted. The header makes it let go when we do. */
    public JsonNode getSlowly(String attempt, Route route) {
        long seconds = context.deadline().atMost(SLOW_PATIENCE).toSeconds() + 1;
        return call(
                attempt,
                () -> new Request.Builder().url(route.on(http)).header("Grpc-Timeout", seconds + "S"),
                SLOW_PATIENCE);
    }

    /** Writes, once: after a transient failure the caller must read before it writes again. */
    public JsonNode send(String attempt, String method, Route route, JsonNode body) {
        return call(attempt, () -> write(method, route, body), SLOW_PATIENCE);
    }

    public void delete(String attempt, Route route) {
        send(attempt, "DELETE", route, Json.object());
    }

    /** Whether RBAC lets this user do something, such as {@code get} on {@code applications}, {@code PROJECT/NAME}. */
    public boolean may(String action, String resource, String object) {
        Route route = Route.to("account", "can-i", resource, action);
        for (String segment : object.split("/", -1)) {
            route = route.below(segment);
        }
        return Json.text(get("check this credential's rights", route), "/value").equals("yes");
    }

    public JsonNode swagger() {
        return context.retry()
                .call(() -> answer(
                        "read Argo CD's schema, /swagger.json",
                        http.send(
                                new Request.Builder()
                                        .url(http.url("swagger.json").build()),
                                READ_PATIENCE)));
    }

    private Request.Builder write(String method, Route route, JsonNode body) {
        return new Request.Builder()
                .url(route.on(http))
                .method(method, Http.body("application/json", Json.write(body)));
    }

    private JsonNode call(String attempt, Supplier<Request.Builder> request, Duration patience) {
        String token = token();
        Reply reply = http.send(request.get().header("Authorization", "Bearer " + token), patience);
        if (reply.status() == 401 && connection.login() instanceof Login.Password) {
            SESSIONS.forget(connection, token);
            reply = http.send(request.get().header("Authorization", "Bearer " + token()), patience);
        }
        return answer(attempt, reply);
    }

    private static JsonNode answer(String attempt, Reply reply) {
        if (!reply.successful()) {
            throw ApiError.of(attempt, reply);
        }
        JsonNode body = reply.json();
        if (!body.isObject()) {
            throw new Failure(
                    "Could not " + attempt + ": the answer is not JSON.",
                    "Check whether a gateway or sign-in page stands in front of Argo CD.");
        }
        return body;
    }

    private synchronized String token() {
        if (!(connection.login() instanceof Login.Password password)) {
            return connection.login().secret();
        }
        String session = SESSIONS.get(connection, () -> context.retry().call(() -> logIn(password)));
        context.secrets().add(session);
        return session;
    }

    private String logIn(Login.Password password) {
        ObjectNode body = Json.object().put("username", password.username()).put("password", password.secret());
        Reply reply = http.send(write("POST", Route.to("session"), body), READ_PATIENCE);
        if (reply.status() == 401) {
            throw new Failure(
                    connection.endpoint().url() + " refused the login of \"" + password.username() + "\".",
                    "Check the password. After five wrong ones, Argo CD refuses the right one too for five minutes.");
        }
        return new Login.Token(Json.text(answer("log in", reply), "/token")).secret();
    }
}
