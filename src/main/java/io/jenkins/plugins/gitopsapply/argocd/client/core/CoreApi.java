package io.jenkins.plugins.gitopsapply.argocd.client.core;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdApi;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdInstallation;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.KubernetesError;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Request;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Core mode: answers the routes of projects, applications and ApplicationSets from their Kubernetes objects. */
@Restricted(NoExternalUse.class)
public final class CoreApi implements ArgoCdApi {
    private static final Pattern IMAGE_VERSION = Pattern.compile(":(v\\d+\\.\\d+\\.\\d+)");

    private final ArgoCdConnection connection;
    private final RunContext context;
    private final ArgoCdInstallation installation;
    private final Kubernetes kubernetes;
    private final String namespace;

    public CoreApi(ArgoCdConnection connection, RunContext context) {
        this.connection = connection;
        this.context = context;
        this.installation = requireNonNull(connection.cluster());
        this.kubernetes = installation.open(context);
        this.namespace = installation.namespace(kubernetes);
    }

    @Override
    public ServerInfo readServerInfo() {
        if (!connection.awaitServer()) {
            context.retry().briefly(kubernetes::version);
        }
        JsonNode settings = context.retry().briefly(this::settings, connection::awaitServer);
        return context.retry()
                .call(() -> new ServerInfo(
                        installation.url(kubernetes),
                        connection.endpoint().url(),
                        version(),
                        user(),
                        namespace,
                        !otherNamespaces().isEmpty(),
                        settings.path("application.instanceLabelKey").asText("app.kubernetes.io/instance"),
                        Json.text(settings, "/url")));
    }

    private JsonNode settings() {
        if (kubernetes.discover(ArgoCdCrds.API_VERSION, namespace).containsKey(ArgoCdCrds.APPLICATION)) {
            Optional<ObjectNode> settings = kubernetes.get(configMaps(), "argocd-cm");
            if (settings.isPresent()) {
                return settings.get().path("data");
            }
        }
        throw new TransientFailure(
                "Argo CD is not installed in the namespace \"" + namespace + "\" of " + kubernetes.server()
                        + ": its CRDs or argocd-cm are missing.",
                "Set " + argument("portForwardNamespace") + " to the namespace that it is installed in.");
    }

    private String version() {
        ApiResource controllers = ApiResource.of("apps/v1", "statefulsets").in(namespace);
        return ifPermitted(() -> kubernetes
                        .list(
                                controllers,
                                "app.kubernetes.io/part-of=argocd,app.kubernetes.io/component=application-controller")
                        .stream()
                        .flatMap(controller -> IMAGE_VERSION
                                .matcher(Json.text(controller, "/spec/template/spec/containers/0/image"))
                                .results())
                        .map(match -> match.group(1))
                        .findFirst())
                .orElse("");
    }

    private String user() {
        return ifPermitted(() -> Optional.of(Json.text(
                        kubernetes.create(
                                ApiResource.of("authentication.k8s.io/v1", "selfsubjectreviews"), Json.object()),
                        "/status/userInfo/username")))
                .orElse("the kubeconfig's user");
    }

    /** The patterns of the namespaces, beside its own, in which the controller reads applications. */
    private List<String> otherNamespaces() {
        return ifPermitted(() -> kubernetes.get(configMaps(), "argocd-cmd-params-cm")).stream()
                .flatMap(parameters -> Stream.of(
                        Json.text(parameters, "/data/application.namespaces").split(",")))
                .map(String::strip)
                .filter(pattern -> !pattern.isEmpty())
                .toList();
    }

    private ApiResource configMaps() {
        return ApiResource.of("v1", "configmaps").in(namespace);
    }

    /** For optional information, which must not need a permission of its own. */
    private static <T> Optional<T> ifPermitted(Supplier<Optional<T>> read) {
        try {
            return read.get();
        } catch (KubernetesError e) {
            return Optional.empty();
        }
    }

    @Override
    public JsonNode call(String attempt, String method, ApiRoute route, JsonNode body, Duration timeout) {
        var call = new CoreCall(attempt, method, route, body);
        try {
            return switch (route.segments().get(0)) {
                case "projects" -> projects(call);
                case "applicationsets" -> sets(call);
                case "applications" ->
                    new CoreApplications(objects(ArgoCdCrds.APPLICATION, "applications", call), call, context, timeout)
                            .answer(this::user);
                case "account" -> account(call);
                case "settings" -> settings();
                default -> throw call.needsServer();
            };
        } catch (KubernetesError e) {
            throw ApiError.of(e);
        }
    }

    private JsonNode projects(CoreCall call) {
        var projects = new CoreObjects(
                kubernetes, ArgoCdCrds.PROJECT, CoreObjects.resource("appprojects", namespace), List::of, call);
        return switch (call.shape()) {
            case "GET" -> projects.list(project -> true);
            case "GET {name}" -> projects.get();
            case "POST" -> projects.create(call.body().path("project"));
            case "PUT {name}" -> projects.replace(call.body().path("project"));
            case "DELETE {name}" -> projects.delete();
            default -> throw call.needsServer();
        };
    }

    private JsonNode sets(CoreCall call) {
        CoreObjects sets = objects(ArgoCdCrds.APPLICATION_SET, "applicationsets", call);
        return switch (call.shape()) {
            case "GET" -> sets.list(set -> call.inProjects(Json.text(set, "/spec/template/spec/project")));
            case "GET {name}" -> sets.get();
            case "POST" -> sets.create(call.body());
            case "DELETE {name}" -> sets.delete();
            default -> throw call.needsServer();
        };
    }

    private CoreObjects objects(String kind, String plural, CoreCall call) {
        String named = call.namespace();
        return new CoreObjects(
                kubernetes,
                kind,
                CoreObjects.resource(plural, named.isEmpty() ? namespace : named),
                named.isEmpty() ? this::otherNamespaces : List::of,
                call);
    }

    /** Kubernetes never hides an object from a list: what it does not allow, it refuses when it is tried. */
    private static JsonNode account(CoreCall call) {
        if (!call.name().equals("can-i")) {
            throw call.needsServer();
        }
        return Json.object().put("value", "yes");
    }

    /** Kubernetes checks the version that a write is based on, so there is nothing to watch for. */
    @Override
    public VersionWatch watch(ApiRoute route) {
        return new VersionWatch(context.deadline());
    }

    /** Any account may read what Kubernetes publishes of the CRDs, though not the CRDs themselves. */
    @Override
    public JsonNode swagger() {
        var http = new Http(kubernetes.endpoint(), context.deadline());
        HttpReply reply = http.send(
                new Request.Builder()
                        .url(http.url(("openapi/v3/apis/" + ArgoCdCrds.API_VERSION).split("/"))
                                .build()),
                ArgoCdClient.READ_TIMEOUT);
        if (!reply.successful()) {
            String cause = "Kubernetes at " + kubernetes.server()
                    + " does not publish the schema of Argo CD's objects (HTTP " + reply.status() + ").";
            String remedy = "Check that the CRDs are established, and that the account may read /openapi/v3.";
            throw reply.unavailable() || reply.status() == 404
                    ? new TransientFailure(cause, remedy)
                    : new Failure(cause, remedy);
        }
        return CoreSchema.swagger(reply.json());
    }
}
