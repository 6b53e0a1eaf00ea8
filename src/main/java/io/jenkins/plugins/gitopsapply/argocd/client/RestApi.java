package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import okhttp3.Headers;
import okhttp3.Request;

/** Argo CD's API server, called in plain HTTP/1.1, which passes every ingress. */
final class RestApi implements ArgoCdApi {
    /** A login takes up to a second, and a wait would otherwise log in for each poll. */
    private static final Cache<ArgoCdConnection, String> SESSIONS = new Cache<>(Duration.ofMinutes(30));

    private final ArgoCdConnection connection;
    private final RunContext context;
    private final String url;
    private final Supplier<Http> http;
    private final RestartGuard restartGuard;

    /** Set once a watch has not answered, so that not every write of a run waits for one. */
    private volatile boolean streamsAreHeldBack;

    RestApi(ArgoCdConnection connection, RunContext context) {
        this.connection = connection;
        this.context = context;
        ArgoCdInstallation cluster = connection.cluster();
        if (cluster == null) {
            var direct = new Http(connection.endpoint(), context.deadline()).masking(context.log()::shown);
            this.url = connection.endpoint().url();
            this.http = () -> direct;
        } else {
            var tunnel = new ServerTunnel(cluster, connection.endpoint(), context);
            this.url = tunnel.url();
            this.http = () -> tunnel.http().masking(context.log()::shown);
        }
        this.restartGuard = new RestartGuard(url, context.deadline());
    }

    @Override
    public ServerInfo readServerInfo() {
        Supplier<String> contact = () -> ServerProbe.version(url, http.get(), connection.awaitServer());
        String version = context.retry().briefly(() -> restartGuard.recordingOutages(contact), connection::awaitServer);
        String user = user();
        JsonNode settings = get("read Argo CD's settings", ApiRoute.to("settings"));
        String namespace = Json.text(settings, "/controllerNamespace");
        return new ServerInfo(
                url,
                connection.endpoint().url(),
                version,
                user,
                namespace.isEmpty() ? "argocd" : namespace,
                settings.path("appsInAnyNamespaceEnabled").asBoolean(),
                Json.text(settings, "/appLabelKey"),
                Json.text(settings, "/url"));
    }

    /** A bad token is no error to this call, and with anonymous access it is none to any other. */
    private String user() {
        for (int attempt = 0; ; attempt++) {
            String token = token();
            JsonNode user = get("check the credential", ApiRoute.to("session", "userinfo"));
            if (user.path("loggedIn").asBoolean()) {
                return Json.text(user, "/username");
            }
            if (attempt > 0 || connection.login() instanceof ArgoCdLogin.TokenLogin) {
                throw new Failure(
                        ErrorCode.ACCESS_DENIED,
                        url + " does not accept the token: it has expired, was revoked or is another server's.",
                        "Create a new token, and store it in place of this one.");
            }
            SESSIONS.forget(connection, token);
        }
    }

    private JsonNode get(String attempt, ApiRoute route) {
        return context.retry()
                .call(() -> call(attempt, "GET", route, MissingNode.getInstance(), ArgoCdClient.READ_TIMEOUT));
    }

    @Override
    public JsonNode call(String attempt, String method, ApiRoute route, JsonNode body, Duration timeout) {
        return call(attempt, method, route, body, timeout, reply -> answer(attempt, reply));
    }

    @Override
    public List<ObjectNode> log(String attempt, ApiRoute route, Duration timeout) {
        return Json.objects(
                call(attempt, "GET", route, MissingNode.getInstance(), timeout, reply -> logEntries(attempt, reply))
                        .path("items"));
    }

    @Override
    public List<JsonNode> list(String attempt, ApiRoute route, UnaryOperator<JsonNode> reduce, Duration timeout) {
        Function<HttpReply, JsonNode> read =
                reply -> answer(attempt, reply, () -> Json.parseList(reply.stream(), reduce));
        return Json.items(call(attempt, "GET", route, MissingNode.getInstance(), timeout, read)
                        .path("items"))
                .toList();
    }

    private JsonNode call(
            String attempt,
            String method,
            ApiRoute route,
            JsonNode body,
            Duration timeout,
            Function<HttpReply, JsonNode> read) {
        JsonNode answer =
                restartGuard.call(!method.equals("GET"), () -> read.apply(sendAsUser(method, route, body, timeout)));
        if (!ResponseCheck.of(method, route, body).test(answer)) {
            throw new Failure(
                    "Could not " + attempt + ": the answer is not Argo CD's, or not about what was asked for.",
                    "Check whether a gateway or sign-in page is in front of Argo CD.");
        }
        return answer;
    }

    @Override
    public VersionWatch watch(ApiRoute route) {
        if (streamsAreHeldBack) {
            return new VersionWatch(context.deadline());
        }
        Http server = http.get();
        var request = new Request.Builder().url(route.on(server)).header("Authorization", "Bearer " + token());
        var watch = new VersionWatch(server, request, context.deadline());
        try {
            streamsAreHeldBack = !watch.started() && !watch.ended();
            return watch;
        } catch (Deadline.Aborted e) {
            watch.close();
            throw e;
        }
    }

    private HttpReply sendAsUser(String method, ApiRoute route, JsonNode body, Duration timeout) {
        Function<String, HttpReply> send =
                token -> send(method, route, body, timeout, Map.of("Authorization", "Bearer " + token));
        String token = token();
        HttpReply reply = send.apply(token);
        if (reply.status() == 401 && connection.login() instanceof ArgoCdLogin.PasswordLogin) {
            SESSIONS.forget(connection, token);
            reply = send.apply(token());
        }
        return reply;
    }

    @Override
    public JsonNode swagger() {
        Http server = http.get();
        var request = new Request.Builder().url(server.url("swagger.json").build());
        return restartGuard.recordingOutages(
                () -> answer("read Argo CD's schema, /swagger.json", server.send(request, ArgoCdClient.READ_TIMEOUT)));
    }

    private HttpReply send(
            String method, ApiRoute route, JsonNode body, Duration timeout, Map<String, String> headers) {
        Http server = http.get();
        if (route.equals(RepositoryAccessCheck.ROUTE)) {
            return RepositoryAccessCheck.test(server, headers, body, timeout);
        }
        var request = new Request.Builder().url(route.on(server)).headers(Headers.of(headers));
        if (method.equals("GET")) {
            // Argo CD holds a refresh for as long as its controller takes. This ends that when the request times out.
            request.header("Grpc-Timeout", (context.deadline().atMost(timeout).toSeconds() + 1) + "S");
        } else {
            request.method(method, Http.body("application/json", Json.write(body)));
        }
        return server.send(request, timeout);
    }

    private static JsonNode answer(String attempt, HttpReply reply) {
        return answer(attempt, reply, reply::json);
    }

    private static JsonNode answer(String attempt, HttpReply reply, Supplier<JsonNode> parse) {
        if (!reply.successful()) {
            throw ApiError.of(attempt, reply);
        }
        JsonNode body = parse.get();
        if (!body.isObject()) {
            throw new Failure(
                    "Could not " + attempt + ": the answer is not JSON.",
                    "Check whether a gateway or sign-in page is in front of Argo CD.");
        }
        return body;
    }

    /** A log comes as one JSON object a line, each with a result or an error. The results become the items of one answer. */
    private static JsonNode logEntries(String attempt, HttpReply reply) {
        ObjectNode answer = Json.object();
        for (JsonNode line : reply.text().lines().map(Json::parse).toList()) {
            if (line.path("error").isObject()) {
                String message = ApiError.tidy(Json.text(line, "/error/message"));
                throw new ApiError(
                        attempt, line.at("/error/http_code").asInt(), message, false, "Fix what Argo CD reports.");
            }
            if (line.has("result")) {
                answer.withArrayProperty("items").add(line.path("result"));
            }
        }
        if (!reply.successful()) {
            throw ApiError.of(attempt, reply);
        }
        return answer;
    }

    private synchronized String token() {
        if (!(connection.login() instanceof ArgoCdLogin.PasswordLogin password)) {
            return connection.login().secret();
        }
        String session = SESSIONS.get(connection, () -> context.retry().call(() -> logIn(password)));
        context.secrets().add(session);
        return session;
    }

    private String logIn(ArgoCdLogin.PasswordLogin password) {
        ObjectNode body = Json.object().put("username", password.username()).put("password", password.secret());
        HttpReply reply = send("POST", ApiRoute.to("session"), body, ArgoCdClient.READ_TIMEOUT, Map.of());
        if (reply.status() == 401) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    url + " refused the login of \"" + password.username() + "\".",
                    "Check the password. After five wrong ones, Argo CD refuses the right one too for five minutes.");
        }
        return new ArgoCdLogin.TokenLogin(Json.text(answer("log in", reply), "/token")).secret();
    }
}
