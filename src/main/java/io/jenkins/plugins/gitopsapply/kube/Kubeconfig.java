package io.jenkins.plugins.gitopsapply.kube;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.Credentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Access through kubeconfig files, read as kubectl reads them.
 *
 * @param files where several define a name, the first wins; a relative path in one starts at the folder in its name
 * @param context null for the current one
 * @param localAccess null forbids local files and credential plugins, as on a Jenkins controller
 * @param proxy used unless the cluster has a {@code proxy-url}
 */
@Restricted(NoExternalUse.class)
public record Kubeconfig(
        List<InputText> files,
        @Nullable String context,
        @Nullable LocalAccess localAccess,
        @Nullable HttpProxy proxy) implements ClusterAccess {
    public Kubeconfig {
        files = List.copyOf(files);
    }

    /** Looks where kubectl does: the given file, {@code KUBECONFIG}, the home folder, then the Pod's account. */
    public static ClusterAccess discover(@Nullable String file, @Nullable String context, LocalAccess localAccess) {
        Map<String, String> environment = localAccess.environment();
        String home = environment.getOrDefault("HOME", environment.getOrDefault("USERPROFILE", ""));
        String listed = environment.getOrDefault("KUBECONFIG", "");
        Stream<String> usual = listed.isBlank()
                ? Stream.of(Path.of(home, ".kube", "config").toString())
                : Stream.of(listed.split(File.pathSeparator));
        Path folder = Path.of(localAccess.folder());
        List<InputText> files = (file != null
                        ? Stream.of(file)
                        : usual.filter(name -> Files.isRegularFile(folder.resolve(name))))
                .map(name -> InputText.decode(name, KubeconfigEntry.read("The kubeconfig", folder.resolve(name))))
                .toList();
        if (files.isEmpty()) {
            return InCluster.detect(environment)
                    .orElseThrow(() -> Failure.invalid(
                            "No kubeconfig was found" + (listed.isBlank() ? "." : " at " + listed + "."),
                            "Set " + argument("kubeconfigCredentialsId")
                                    + ", or the environment variable KUBECONFIG."));
        }
        return new Kubeconfig(files, context, localAccess, HttpProxy.fromEnvironment(environment, "https://"));
    }

    @Override
    public KubeConnection connection() {
        Map<InputText, Document> documents = new LinkedHashMap<>();
        files.forEach(
                file -> DocumentParser.parse(file).stream().findFirst().ifPresent(first -> documents.put(file, first)));
        KubeconfigEntry chosen = entry(documents, "context", context != null ? context : currentContext(documents));
        KubeconfigEntry cluster = entry(documents, "cluster", chosen.text("cluster"));
        Optional<KubeconfigEntry> user = Optional.of(chosen.text("user"))
                .filter(name -> !name.isEmpty())
                .map(name -> entry(documents, "user", name));
        Endpoint endpoint = endpoint(cluster, user.map(Impersonation::headers).orElse(Map.of()));
        KubeLogin login =
                user.map(found -> login(found, cluster)).orElse(deadline -> KubeLogin.Identity.of("", null, null));
        return new KubeConnection(
                endpoint, chosen.text("namespace").isEmpty() ? "default" : chosen.text("namespace"), login);
    }

    private static String currentContext(Map<InputText, Document> documents) {
        return documents.values().stream()
                .map(document -> Json.text(document.tree(), "/current-context"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        "The kubeconfig has no current-context.",
                        "Check that it is a kubeconfig, and set " + argument("kubeContext") + "."));
    }

    private KubeconfigEntry entry(Map<InputText, Document> documents, String kind, String name) {
        var names = new ArrayList<String>();
        for (Map.Entry<InputText, Document> file : documents.entrySet()) {
            JsonNode items = file.getValue().tree().path(kind + "s");
            for (int i = 0; i < items.size(); i++) {
                names.add(Json.text(items.path(i), "/name"));
                if (names.contains(name)) {
                    return new KubeconfigEntry(
                            file.getKey(), file.getValue(), "/" + kind + "s/" + i + "/" + kind, localAccess);
                }
            }
        }
        throw Failure.invalid(
                "The kubeconfig has no " + kind + " \"" + name + "\".",
                names.isEmpty() ? "Check that the kubeconfig is complete." : NameSuggestions.suggest(name, names));
    }

    private Endpoint endpoint(KubeconfigEntry cluster, Map<String, List<String>> impersonation) {
        if (cluster.text("server").isBlank()) {
            throw cluster.failure("server", "the cluster has no server.", "Add the API server's URL.");
        }
        String serverName = cluster.text("tls-server-name");
        var tls = new Tls(
                cluster.pem("certificate-authority"),
                cluster.node("insecure-skip-tls-verify").asBoolean(),
                null,
                null,
                serverName.isEmpty() ? null : serverName);
        String proxyUrl = cluster.text("proxy-url");
        return new Endpoint(
                cluster.text("server"),
                tls,
                Map.of(),
                proxyUrl.isEmpty() ? proxy : HttpProxy.parse(proxyUrl, List.of()),
                impersonation);
    }

    private static KubeLogin login(KubeconfigEntry user, KubeconfigEntry cluster) {
        user.refuse("auth-provider", "Use an exec plugin or a token.");
        String certificate = user.pem("client-certificate");
        String key = user.pem("client-key");
        if (!user.text("tokenFile").isEmpty()) {
            return deadline -> KubeLogin.Identity.of(user.file("tokenFile"), certificate, key);
        }
        if (!user.text("username").isEmpty()) {
            String basic = Credentials.basic(user.text("username"), user.text("password"), UTF_8);
            return deadline -> new KubeLogin.Identity(basic, certificate, key);
        }
        if (user.node("exec").isObject() && user.text("token").isEmpty() && key == null) {
            return ExecPlugin.of(user, cluster);
        }
        return deadline -> KubeLogin.Identity.of(user.text("token"), certificate, key);
    }

    @Override
    public String toString() {
        return "Kubeconfig[context=" + context + "]";
    }
}
