package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A client for untyped objects. Each call is one attempt: it throws a {@link TransientFailure} where another may
 * succeed, and a {@link KubernetesError} where the server rejected the request.
 */
@Restricted(NoExternalUse.class)
public final class Kubernetes {
    private static final Duration FIRST_REQUEST_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(45);
    private static final String AGGREGATED_DISCOVERY =
            "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

    private final KubeConnection connection;
    private final Deadline deadline;
    private final Secrets secrets;

    /** @param secrets receives every credential that is used */
    public Kubernetes(ClusterAccess access, Deadline deadline, Secrets secrets) {
        this.connection = access.connection();
        this.deadline = deadline;
        this.secrets = secrets;
        connection.endpoint().secrets().forEach(secrets::add);
    }

    public String server() {
        return connection.endpoint().url();
    }

    /** The namespace of the context or the Pod. */
    public String namespace() {
        return connection.namespace();
    }

    /** The server with the current credentials: a client certificate, or an {@code Authorization} header. */
    public Endpoint endpoint() {
        return endpoint(connection.login().identity(deadline));
    }

    private Endpoint endpoint(KubeLogin.Identity identity) {
        identity.secrets().forEach(secrets::add);
        Endpoint bare = connection.endpoint();
        String authorization = identity.authorization();
        return new Endpoint(
                bare.url(),
                new Tls(
                        bare.tls().authority(),
                        bare.tls().insecure(),
                        identity.certificate(),
                        identity.key(),
                        bare.tls().serverName()),
                authorization == null ? Map.of() : Map.of("Authorization", authorization),
                bare.proxy(),
                bare.listHeaders());
    }

    /** The server's version, such as {@code v1.34.3}. It is the first request, and has a short timeout. */
    public String version() {
        HttpReply reply = send(
                FIRST_REQUEST_TIMEOUT,
                http -> new Request.Builder().url(http.url("version").build()));
        String version = Json.text(answer("report its version", reply), "/gitVersion");
        if (version.isEmpty()) {
            throw new Failure(server() + " is not a Kubernetes API server.", "Check the kubeconfig's server.");
        }
        return version;
    }

    /** Empty where the object, or its whole kind, does not exist. */
    public Optional<ObjectNode> get(ApiResource resource, String name) {
        return found("read " + title(resource, name), send("GET", resource.path(name), Map.of(), null));
    }

    /** The objects that match a label selector, or all for an empty one. A kind that does not exist has none. */
    public List<ObjectNode> list(ApiResource resource, String selector) {
        HttpReply reply = send("GET", resource.path(), Map.of("labelSelector", selector), null);
        return found("list " + resource.plural(), reply).stream()
                .flatMap(list -> Json.items(list.path("items")))
                .map(ObjectNode.class::cast)
                .toList();
    }

    /** The events about an object, as it was read. */
    public List<ObjectNode> events(JsonNode object) {
        ApiResource events = new ApiResource("v1", "events", Json.text(object, "/metadata/namespace"));
        HttpReply reply = send(
                "GET",
                events.path(),
                Map.of("fieldSelector", "involvedObject.uid=" + Json.text(object, "/metadata/uid")),
                null);
        return Json.objects(answer("list events", reply).path("items"));
    }

    /** @param previous whether to read the log from before the container's last restart */
    public String log(JsonNode pod, String container, boolean previous, int lastLines) {
        ApiResource pods = new ApiResource("v1", "pods", Json.text(pod, "/metadata/namespace"));
        Map<String, String> query = Map.of(
                "container", container, "previous", String.valueOf(previous), "tailLines", String.valueOf(lastLines));
        HttpReply reply = send("GET", pods.path(name(pod), "log"), query, null);
        if (!reply.successful()) {
            throw KubernetesError.of(server(), "read the log of " + title(pods, name(pod)), reply);
        }
        return reply.text();
    }

    public ObjectNode create(ApiResource resource, JsonNode object) {
        HttpReply reply = send("POST", resource.path(), Map.of(), body("json", object));
        return answer("create " + title(resource, name(object)), reply);
    }

    /** Replaces the object, unless it has changed since the {@code resourceVersion} that it carries. */
    public ObjectNode update(ApiResource resource, JsonNode object) {
        HttpReply reply = send("PUT", resource.path(name(object)), Map.of(), body("json", object));
        return answer("update " + title(resource, name(object)), reply);
    }

    /** A JSON merge patch. Empty where the object does not exist. */
    public Optional<ObjectNode> patch(ApiResource resource, String name, JsonNode patch) {
        HttpReply reply = send("PATCH", resource.path(name), Map.of(), body("merge-patch+json", patch));
        return found("patch " + title(resource, name), reply);
    }

    /** What a merge patch would store, or a strategic one, which only built-in kinds take. Nothing is written. */
    public ObjectNode dryRunPatch(ApiResource resource, JsonNode patch, boolean strategic) {
        RequestBody body = body((strategic ? "strategic-" : "") + "merge-patch+json", patch);
        return answer(
                "accept " + title(resource, name(patch)),
                send("PATCH", resource.path(name(patch)), Map.of("dryRun", "All"), body));
    }

    /** Server-side apply, taking over any field that another manager holds. */
    public ObjectNode apply(ApiResource resource, JsonNode object, String manager) {
        return apply(resource, object, Map.of("fieldManager", manager, "force", "true"));
    }

    /** What {@link #apply} would store. Nothing is written. */
    public ObjectNode dryRun(ApiResource resource, JsonNode object, String manager) {
        return apply(resource, object, Map.of("fieldManager", manager, "force", "true", "dryRun", "All"));
    }

    private ObjectNode apply(ApiResource resource, JsonNode object, Map<String, String> query) {
        HttpReply reply = send("PATCH", resource.path(name(object)), query, body("apply-patch+yaml", object));
        return answer("accept " + title(resource, name(object)), reply);
    }

    /** Asks for deletion, and says whether there was anything to delete. */
    public boolean delete(ApiResource resource, String name) {
        return delete(resource, name, Json.object());
    }

    /** The same, but only of the object as it was read: if it has been changed or replaced since, that is a conflict. */
    public boolean delete(ApiResource resource, JsonNode read) {
        return delete(resource, name(read), Metadata.preconditions(read));
    }

    private boolean delete(ApiResource resource, String name, ObjectNode preconditions) {
        JsonNode options = Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
        HttpReply reply = send("DELETE", resource.path(name), Map.of(), body("json", options));
        return found("delete " + title(resource, name), reply).isPresent();
    }

    /** Whether the account may use a verb on the named object, or on any for an empty name. */
    public boolean allows(String verb, ApiResource resource, String name) {
        ObjectNode review = Json.object();
        review.putObject("spec")
                .putObject("resourceAttributes")
                .put("verb", verb)
                .put("group", resource.group())
                .put("resource", resource.plural())
                .put("namespace", resource.namespace())
                .put("name", name);
        return create(ApiResource.of("authorization.k8s.io/v1", "selfsubjectaccessreviews"), review)
                .at("/status/allowed")
                .asBoolean();
    }

    /** The collections of an API version by kind, with the given namespace where they have one. */
    public Map<String, ApiResource> discover(String apiVersion, String namespace) {
        String[] path = ApiResource.of(apiVersion, "").path();
        HttpReply reply = send("GET", Arrays.copyOf(path, path.length - 1), Map.of(), null);
        var kinds = new HashMap<String, ApiResource>();
        found("describe " + apiVersion, reply).stream()
                .flatMap(list -> Json.items(list.path("resources")))
                .filter(each -> !Json.text(each, "/name").contains("/"))
                .forEach(each -> kinds.put(
                        Json.text(each, "/kind"),
                        new ApiResource(
                                apiVersion,
                                Json.text(each, "/name"),
                                each.path("namespaced").asBoolean() ? namespace : null)));
        return kinds;
    }

    /** Every kind whose objects can be listed and deleted, in the most preferred version that has it. */
    public List<ServedKind> deletableKinds() {
        var kinds = new LinkedHashMap<String, ServedKind>();
        for (String root : List.of("api", "apis")) {
            HttpReply reply = send(
                    REQUEST_TIMEOUT,
                    http -> new Request.Builder().url(http.url(root).build()).header("Accept", AGGREGATED_DISCOVERY));
            for (JsonNode group : answer("list its kinds", reply).path("items")) {
                ServedKind.deletable(group)
                        .forEach(kind -> kinds.putIfAbsent(kind.resource().group() + "/" + kind.name(), kind));
            }
        }
        return List.copyOf(kinds.values());
    }

    private HttpReply send(String method, String[] path, Map<String, String> query, @Nullable RequestBody body) {
        return send(REQUEST_TIMEOUT, http -> {
            HttpUrl.Builder url = http.url(path);
            query.forEach(url::addQueryParameter);
            return new Request.Builder().url(url.build()).method(method, body);
        });
    }

    private HttpReply send(Duration timeout, Function<Http, Request.Builder> request) {
        KubeLogin.Identity identity = connection.login().identity(deadline);
        var http = new Http(endpoint(identity), deadline).masking(secrets::mask);
        HttpReply reply = http.send(request.apply(http), timeout);
        if (reply.status() == 401 && connection.login().renew(identity)) {
            var renewed = new Http(endpoint(), deadline).masking(secrets::mask);
            return renewed.send(request.apply(renewed), timeout);
        }
        return reply;
    }

    private Optional<ObjectNode> found(String action, HttpReply reply) {
        return reply.status() == 404 ? Optional.empty() : Optional.of(answer(action, reply));
    }

    private ObjectNode answer(String action, HttpReply reply) {
        if (reply.successful() && reply.json() instanceof ObjectNode object) {
            return object;
        }
        throw KubernetesError.of(server(), action, reply);
    }

    private static RequestBody body(String type, JsonNode tree) {
        return Http.body("application/" + type, Json.write(tree));
    }

    private static String name(JsonNode object) {
        return Json.text(object, "/metadata/name");
    }

    private static String title(ApiResource resource, String name) {
        return resource.plural()
                + (name.isEmpty() ? "" : "/" + name)
                + (resource.namespace() == null ? "" : " in " + resource.namespace());
    }
}
