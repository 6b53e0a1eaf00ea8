package io.jenkins.plugins.gitopsapply.cli.connection;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How to reach Argo CD, in the flags and variables of the argocd program and its Terraform provider. */
@Restricted(NoExternalUse.class)
public final class ConnectionFlags {
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");

    @Option(
            names = "--server",
            paramLabel = "ADDRESS",
            description = "host:port, or a URL with any root path. Default: ARGOCD_SERVER.")
    @Nullable
    String server;

    @Option(
            names = "--auth-token",
            paramLabel = "TOKEN",
            description =
                    "Prefer ARGOCD_AUTH_TOKEN, or ARGOCD_AUTH_USERNAME and ARGOCD_AUTH_PASSWORD: others can see a flag.")
    @Nullable
    String token;

    @Option(names = "--plaintext", description = "Use plain HTTP.")
    boolean plaintext;

    @Option(names = "--insecure", description = "Accept any server certificate. Default: ARGOCD_INSECURE.")
    boolean insecure;

    @Option(names = "--server-crt", paramLabel = "FILE", description = "The CA certificate to trust.")
    @Nullable
    String serverCertificate;

    @Option(names = "--client-crt", paramLabel = "FILE", description = "A client certificate.")
    @Nullable
    String clientCertificate;

    @Option(names = "--client-crt-key", paramLabel = "FILE", description = "The client certificate's RSA or EC key.")
    @Nullable
    String clientKey;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "An extra header for every request. May be repeated.")
    List<String> headers = new ArrayList<>();

    @Option(
            names = "--grpc-web-root-path",
            paramLabel = "PATH",
            description = "Argo CD's root path, if --server lacks it.")
    @Nullable
    String rootPath;

    @Option(names = "--grpc-web", description = "Accepted, and not needed: every call works over HTTP/1.1.")
    boolean grpcWeb;

    @Option(
            names = {"--loglevel", "--logformat", "--http-retry-max"},
            hidden = true)
    List<String> onlyForArgocd = new ArrayList<>();

    @Option(
            names = "--wait-for-server",
            description = "Wait, within the timeout, for an Argo CD that is still starting.")
    boolean awaitServer;

    @Option(names = "--user-agent", paramLabel = "TEXT", description = "The User-Agent header. Default: gitops-apply.")
    @Nullable
    String userAgent;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The argocd program's config file. Default: ARGOCD_CONFIG_PATH, or where that program looks.")
    @Nullable
    String config;

    @Option(
            names = "--argocd-context",
            paramLabel = "NAME",
            description = "A context in the config file. Default: ARGOCD_CONTEXT, or the current one.")
    @Nullable
    String context;

    @Mixin
    ClusterFlags cluster = new ClusterFlags();

    /** A flag beats {@code ARGOCD_OPTS}, which beats the other variables, which beat the config file. */
    public ArgoCdConnection connection(ProcessEnvironment process) {
        ConnectionFlags opts = fromOpts(process);
        ClusterFlags through = cluster.over(opts.cluster);
        Optional<String> contextName = either(context, opts.context).or(() -> process.variable("ARGOCD_CONTEXT"));
        // A context that is asked for names its own server: ARGOCD_SERVER must not be sent its token.
        Optional<String> named = either(server, opts.server)
                .or(() -> process.variable("ARGOCD_SERVER").filter(any -> contextName.isEmpty()));
        if (named.filter(String::isBlank).isPresent()) {
            throw Failure.invalid("--server is blank.", "Give the server's address.");
        }
        // The argocd program files a login that it made through a port-forward under this name.
        Optional<String> sought = through.asked() ? Optional.of("port-forward") : named;
        ArgoCdConfigContext saved = ArgoCdConfigContext.find(
                process,
                either(config, opts.config).or(() -> process.variable("ARGOCD_CONFIG_PATH")),
                contextName,
                sought);

        boolean core = through.core || saved.is("core");
        boolean inCluster = core || through.asked() || saved.text("server").equals(Optional.of("port-forward"));
        String address = named.or(() -> inCluster ? Optional.of(ArgoCdConnection.UNEXPOSED_URL) : saved.text("server"))
                .orElseThrow(
                        () -> Failure.invalid("No Argo CD server was given.", "Give --server, or set ARGOCD_SERVER."));
        return new ArgoCdConnection(
                endpoint(address, process, opts, saved),
                core ? new ArgoCdLogin.CoreLogin() : login(process, opts, saved),
                awaitServer || opts.awaitServer,
                inCluster ? through.installation(process) : null);
    }

    /** Another Argo CD, by its context alone: the flags and variables belong to the first, and its token must not go there. */
    public ArgoCdConnection ofContext(String name, ProcessEnvironment process) {
        var other = new ConnectionFlags();
        other.context = name;
        other.config = either(config, fromOpts(process).config).orElse(null);
        var variables = new HashMap<>(process.environment());
        variables.keySet().removeIf(key -> key.startsWith("ARGOCD_") && !key.startsWith("ARGOCD_CONFIG_"));
        return other.connection(new ProcessEnvironment(variables, process.directory(), process.out(), process.err()));
    }

    /** The cluster of {@code --kubeconfig} and {@code --kube-context}. */
    public ClusterAccess cluster(ProcessEnvironment process) {
        return cluster.access(process);
    }

    /** Another cluster of the same kubeconfig. */
    public ClusterAccess clusterOfContext(String name, ProcessEnvironment process) {
        var other = new ClusterFlags();
        other.context = name;
        return other.over(cluster).access(process);
    }

    private Endpoint endpoint(
            String address, ProcessEnvironment process, ConnectionFlags opts, ArgoCdConfigContext saved) {
        boolean plain = plaintext || opts.plaintext || saved.is("plain-text");
        String base = Endpoint.normalise(address.contains("://") || !plain ? address : "http://" + address);
        String root = either(rootPath, opts.rootPath)
                .or(() -> saved.text("grpc-web-root-path"))
                .map(path -> "/" + path.replaceAll("^/+|/+$", ""))
                .orElse("");
        String url = HttpUrl.get(base).encodedPath().equals(root) ? base : base + root;
        var tls = new Tls(
                either(serverCertificate, opts.serverCertificate)
                        .map(file -> process.read("--server-crt", file))
                        .or(() -> saved.pem("certificate-authority-data"))
                        .orElse(null),
                insecure
                        || opts.insecure
                        || saved.is("insecure")
                        || process.variable("ARGOCD_INSECURE")
                                .filter(value -> value.matches("(?i)true|t|1"))
                                .isPresent(),
                either(clientCertificate, opts.clientCertificate)
                        .map(file -> process.read("--client-crt", file))
                        .or(() -> saved.pem("client-certificate-data"))
                        .orElse(null),
                either(clientKey, opts.clientKey)
                        .map(file -> process.read("--client-crt-key", file))
                        .or(() -> saved.pem("client-certificate-key-data"))
                        .orElse(null));
        Map<String, String> extra = Endpoint.parseHeaders(
                Stream.concat(opts.headers.stream(), headers.stream()).toList());
        either(userAgent, opts.userAgent).ifPresent(value -> extra.put("User-Agent", value));
        return new Endpoint(url, tls, extra, HttpProxy.fromEnvironment(process.environment(), url));
    }

    private ArgoCdLogin login(ProcessEnvironment process, ConnectionFlags opts, ArgoCdConfigContext saved) {
        return either(token, opts.token)
                .or(() -> process.variable("ARGOCD_AUTH_TOKEN"))
                .<ArgoCdLogin>map(ArgoCdLogin.TokenLogin::new)
                .or(() -> process.variable("ARGOCD_AUTH_USERNAME")
                        .flatMap(name -> process.variable("ARGOCD_AUTH_PASSWORD")
                                .map(password -> new ArgoCdLogin.PasswordLogin(name, password))))
                .or(() -> saved.token().map(ArgoCdLogin.TokenLogin::new))
                .orElseThrow(() -> Failure.invalid(
                        "There is no credential for Argo CD.",
                        "Set ARGOCD_AUTH_TOKEN, or ARGOCD_AUTH_USERNAME and ARGOCD_AUTH_PASSWORD."));
    }

    private static ConnectionFlags fromOpts(ProcessEnvironment process) {
        var flags = new ConnectionFlags();
        String[] words = WORD.matcher(process.variable("ARGOCD_OPTS").orElse(""))
                .results()
                .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
                .toArray(String[]::new);
        try {
            if (words.length > 0) {
                new CommandLine(flags)
                        .setExpandAtFiles(false)
                        .setOverwrittenOptionsAllowed(true)
                        .parseArgs(words);
            }
        } catch (CommandLine.ParameterException e) {
            throw Failure.invalid(
                    "ARGOCD_OPTS has an unknown flag, or a flag without its value.",
                    "Use only the connection flags that --help lists.");
        }
        return flags;
    }

    private static Optional<String> either(@Nullable String first, @Nullable String second) {
        return Optional.ofNullable(first).or(() -> Optional.ofNullable(second));
    }
}
