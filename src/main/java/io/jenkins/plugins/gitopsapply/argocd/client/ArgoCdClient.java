package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.core.CoreApi;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Calls to one Argo CD as one user, whichever way it is reached. */
@Restricted(NoExternalUse.class)
public final class ArgoCdClient {
    public static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    /** Argo CD renders an application's manifests before it answers a write or a refresh. */
    private static final Duration SLOW_TIMEOUT = Duration.ofMinutes(3);

    private final ArgoCdConnection connection;
    private final RunContext context;
    private final ArgoCdApi api;

    public ArgoCdClient(ArgoCdConnection connection, RunContext context) {
        this.connection = connection;
        this.context = context;
        this.api = connection.login() instanceof ArgoCdLogin.CoreLogin
                ? new CoreApi(connection, context)
                : new RestApi(connection, context);
    }

    /** The same server and user, with only this long. */
    public ArgoCdClient within(Duration limit) {
        return new ArgoCdClient(connection, context.within(limit));
    }

    public RunContext context() {
        return context;
    }

    /** Whether there is no API server, and so nothing but projects, applications and ApplicationSets. */
    public boolean core() {
        return api instanceof CoreApi;
    }

    /** Reads the server's version and settings, and checks the credential. */
    public ServerInfo readServerInfo() {
        return api.readServerInfo();
    }

    /** As {@link #readServerInfo}, and logs the server and the user. */
    public ServerInfo connect() {
        ServerInfo server = readServerInfo();
        context.log().event("Connected to " + server.product() + " at " + server.url() + " as " + server.user() + ".");
        if (server.isUnsupported()) {
            context.log()
                    .warn(server.product() + " is not supported, and some plans or syncs may be wrong. Upgrade it to "
                            + ServerInfo.OLDEST_SUPPORTED + " or later.");
        }
        return server;
    }

    /** {@link ServerInfo#configuredUrl}, with a single request. */
    public String configuredUrl() {
        return Json.text(getOnce("read Argo CD's settings", ApiRoute.to("settings")), "/url");
    }

    /** Reads, and retries what is transient. {@code attempt} continues "Could not …". */
    public JsonNode get(String attempt, ApiRoute route) {
        return context.retry().call(() -> getOnce(attempt, route));
    }

    /**
     * As {@link #get}, for the items of a list that may be too long to hold in memory.
     *
     * @param reduce gives what to keep of an item, or a missing node
     */
    public List<JsonNode> list(String attempt, ApiRoute route, UnaryOperator<JsonNode> reduce) {
        return context.retry().call(() -> api.list(attempt, route, reduce, READ_TIMEOUT));
    }

    public JsonNode getOnce(String attempt, ApiRoute route) {
        return api.call(attempt, "GET", route, MissingNode.getInstance(), READ_TIMEOUT);
    }

    /** As {@link #getOnce}, for the entries of a container's log. */
    public List<ObjectNode> log(String attempt, ApiRoute route) {
        return api.log(attempt, route, READ_TIMEOUT);
    }

    /** As {@link #getOnce}, but gives a missing node for an object that is not found. */
    public JsonNode findOnce(String attempt, ApiRoute route) {
        try {
            return getOnce(attempt, route);
        } catch (ApiError e) {
            if (e.notFound()) {
                return MissingNode.getInstance();
            }
            throw e;
        }
    }

    /** As {@link #findOnce}, for an object that this credential is known to be allowed to read. */
    public JsonNode findAgain(String attempt, ApiRoute route) {
        return allowedBefore(() -> findOnce(attempt, route));
    }

    /** A read that Argo CD holds until it has compared or rendered an application that was read before. */
    public JsonNode getSlowly(String attempt, ApiRoute route) {
        return allowedBefore(() -> api.call(attempt, "GET", route, MissingNode.getInstance(), SLOW_TIMEOUT));
    }

    /** Argo CD denies an application with this same message when its call to Kubernetes fails, and just after it has started. */
    private static JsonNode allowedBefore(Supplier<JsonNode> read) {
        try {
            return read.get();
        } catch (ApiError e) {
            if (e.denied() && e.serverMessage().equals("permission denied")) {
                throw new TransientFailure(
                                e.explanation().cause(),
                                "Check that Argo CD can reach Kubernetes, and that this credential still has its permissions.")
                        .causedBy(e);
            }
            throw e;
        }
    }

    /** Writes, once: after a transient failure the caller must read before it writes again. */
    public JsonNode send(String attempt, String method, ApiRoute route, JsonNode body) {
        return api.call(attempt, method, route, body, SLOW_TIMEOUT);
    }

    /** Opens a watch of one object that exists. In core mode, or behind a gateway that holds streams back, it shows nothing. */
    public VersionWatch watch(ApiRoute route) {
        return api.watch(route);
    }

    /** The route of a write that must fail, transiently, unless the object is as it was read. Only core mode can do that. */
    public ApiRoute onlyIfUnchanged(ApiRoute route, JsonNode read) {
        return route.with("resourceVersion", core() ? Json.text(read, "/metadata/resourceVersion") : "");
    }

    public void delete(String attempt, ApiRoute route) {
        send(attempt, "DELETE", route, Json.object());
    }

    /** Whether RBAC lets this user do something, such as {@code get} on {@code applications}, {@code PROJECT/NAME}. */
    public boolean may(String action, String resource, String object) {
        ApiRoute route = ApiRoute.to("account", "can-i", resource, action);
        for (String segment : object.split("/", -1)) {
            route = route.below(segment);
        }
        return Json.text(get("check this credential's permissions", route), "/value")
                .equals("yes");
    }

    public JsonNode swagger() {
        return context.retry().call(api::swagger);
    }
}
