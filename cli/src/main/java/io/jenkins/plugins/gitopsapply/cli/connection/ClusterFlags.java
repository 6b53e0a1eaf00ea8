package io.jenkins.plugins.gitopsapply.cli.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdInstallation;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach an Argo CD through the Kubernetes API, in the flags of the argocd program. */
final class ClusterFlags {
    /** The Terraform provider's variables for a cluster that no kubeconfig describes. */
    private static final Map<String, String> VARIABLES = Map.of(
            "KUBE_INSECURE", "cluster/insecure-skip-tls-verify",
            "KUBE_CLUSTER_CA_CERT_DATA", "cluster/certificate-authority-data",
            "KUBE_TOKEN", "user/token",
            "KUBE_USER", "user/username",
            "KUBE_PASSWORD", "user/password",
            "KUBE_CLIENT_CERT_DATA", "user/client-certificate-data",
            "KUBE_CLIENT_KEY_DATA", "user/client-key-data");

    @Option(names = "--port-forward", description = "Reach Argo CD's API server through the Kubernetes API.")
    boolean portForward;

    @Option(names = "--core", description = "Use no API server: work on projects, applications and sets in Kubernetes.")
    boolean core;

    @Option(
            names = {"--port-forward-namespace", "--argocd-namespace"},
            paramLabel = "NAME",
            description =
                    "Where Argo CD is installed; implies --port-forward, unless --core. Default: the kube context's.")
    @Nullable
    String namespace;

    @Option(
            names = "--server-name",
            paramLabel = "NAME",
            description = "The name label of the API server's Pods. Default: ARGOCD_SERVER_NAME, or "
                    + ArgoCdInstallation.DEFAULT_SERVER_NAME + ".")
    @Nullable
    String serverName;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The cluster. Default: $$KUBECONFIG, ~/.kube/config, or the Pod's account.")
    @Nullable
    String kubeconfig;

    @Option(
            names = "--kube-context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Default: KUBE_CTX, or the current one.")
    @Nullable
    String context;

    boolean asked() {
        return portForward || core || namespace != null;
    }

    /** These flags, with the others' where these are not given. */
    ClusterFlags over(ClusterFlags others) {
        var merged = new ClusterFlags();
        merged.portForward = portForward || others.portForward;
        merged.core = core || others.core;
        merged.namespace = namespace != null ? namespace : others.namespace;
        merged.serverName = serverName != null ? serverName : others.serverName;
        merged.kubeconfig = kubeconfig != null ? kubeconfig : others.kubeconfig;
        merged.context = context != null ? context : others.context;
        return merged;
    }

    ArgoCdInstallation installation(ProcessEnvironment process) {
        if (core && portForward) {
            throw Failure.invalid(
                    "--core cannot be used with --port-forward: core mode uses no API server.", "Remove one of them.");
        }
        String name = Optional.ofNullable(serverName)
                .or(() -> process.variable("ARGOCD_SERVER_NAME"))
                .orElse(ArgoCdInstallation.DEFAULT_SERVER_NAME);
        return new ArgoCdInstallation(access(process), namespace, name);
    }

    ClusterAccess access(ProcessEnvironment process) {

        Optional<String> host = process.variable("KUBE_HOST").filter(any -> kubeconfig == null && context == null);
        if (host.isPresent()) {
            return new Kubeconfig(
                    List.of(fromVariables(host.get(), process)),
                    "variables",
                    process.machine(),
                    HttpProxy.fromEnvironment(process.environment(), "https://"));
        }
        // Ignoring these would act on another cluster, or as another user, than was meant.
        for (String name : List.of("KUBE_CTX_AUTH_INFO", "KUBE_CTX_CLUSTER")) {
            if (process.variable(name).isPresent()) {
                throw Failure.invalid(
                        name + " is not supported.",
                        "Make a context of that cluster and user, and pass it as --kube-context.");
            }
        }
        return Kubeconfig.discover(
                kubeconfig,
                context != null ? context : process.variable("KUBE_CTX").orElse(null),
                process.machine());
    }

    private static InputText fromVariables(String host, ProcessEnvironment process) {
        ObjectNode config = Json.object();
        Map<String, ObjectNode> entries = Stream.of("cluster", "user", "context")
                .collect(Collectors.toMap(
                        kind -> kind,
                        kind -> config.putArray(kind + "s")
                                .addObject()
                                .put("name", "variables")
                                .putObject(kind)));
        BiConsumer<String, String> set = (path, value) ->
                requireNonNull(entries.get(path.replaceFirst("/.*", ""))).put(path.replaceFirst(".*/", ""), value);
        set.accept("context/cluster", "variables");
        set.accept("context/user", "variables");
        set.accept("cluster/server", host);
        VARIABLES.forEach((name, path) -> process.variable(name)
                .map(value ->
                        name.endsWith("_DATA") ? Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) : value)
                .ifPresent(value -> set.accept(path, value)));
        return new InputText("the KUBE_ variables", Json.write(config), false);
    }
}
