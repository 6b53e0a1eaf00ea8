package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How to reach Argo CD, in the flags and variables of the argocd program and its Terraform provider. */
final class ConnectionFlags {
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

    @Option(names = "--client-crt-key", paramLabel = "FILE", description = "The client certificate's key.")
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

    @Option(names = "--grpc-web", description = "Accepted, and not needed: nothing here uses gRPC.")
    boolean grpcWeb;

    @Option(
            names = {"--loglevel", "--logformat", "--http-retry-max"},
            hidden = true)
    List<String> onlyForArgocd = new ArrayList<>();

    @Option(
            names = "--wait-for-server",
            description = "Wait, within the timeout, for an Argo CD that is still starting.")
    boolean awaitServer;

    /** A flag beats {@code ARGOCD_OPTS}, which beats the other variables. */
    Connection connection(Shell shell) {
        ConnectionFlags opts = fromOpts(shell);
        String address = either(server, opts.server)
                .or(() -> shell.variable("ARGOCD_SERVER"))
                .filter(value -> !value.isBlank())
                .orElseThrow(() -> new Failure("No Argo CD server is named.", "Give --server, or set ARGOCD_SERVER."));
        String url = Endpoint.normalise(
                        address.contains("://") || !(plaintext || opts.plaintext) ? address : "http://" + address)
                + either(rootPath, opts.rootPath)
                        .map(path -> "/" + path.replaceFirst("^/+", ""))
                        .orElse("");
        var tls = new Tls(
                either(serverCertificate, opts.serverCertificate)
                        .map(file -> shell.read("--server-crt", file))
                        .orElse(null),
                insecure
                        || opts.insecure
                        || shell.variable("ARGOCD_INSECURE")
                                .filter(value -> value.matches("(?i)true|t|1"))
                                .isPresent(),
                either(clientCertificate, opts.clientCertificate)
                        .map(file -> shell.read("--client-crt", file))
                        .orElse(null),
                either(clientKey, opts.clientKey)
                        .map(file -> shell.read("--client-crt-key", file))
                        .orElse(null));
        Map<String, String> extra = Endpoint.parseHeaders(
                Stream.concat(opts.headers.stream(), headers.stream()).toList());
        var endpoint = new Endpoint(url, tls, extra, HttpProxy.fromEnvironment(shell.environment(), url));
        return new Connection(endpoint, login(shell, opts), awaitServer || opts.awaitServer);
    }

    private Login login(Shell shell, ConnectionFlags opts) {
        return either(token, opts.token)
                .or(() -> shell.variable("ARGOCD_AUTH_TOKEN"))
                .<Login>map(Login.Token::new)
                .or(() -> shell.variable("ARGOCD_AUTH_USERNAME")
                        .flatMap(name -> shell.variable("ARGOCD_AUTH_PASSWORD")
                                .map(password -> new Login.Password(name, password))))
                .orElseThrow(() -> new Failure(
                        "There is no credential for Argo CD.",
                        "Set ARGOCD_AUTH_TOKEN, or ARGOCD_AUTH_USERNAME and ARGOCD_AUTH_PASSWORD."));
    }

    private static ConnectionFlags fromOpts(Shell shell) {
        var flags = new ConnectionFlags();
        String[] words = WORD.matcher(shell.variable("ARGOCD_OPTS").orElse(""))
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
            throw new Failure(
                    "ARGOCD_OPTS holds a flag that is unknown here, or one without its value.",
                    "Keep to the connection flags that --help lists.");
        }
        return flags;
    }

    private static Optional<String> either(@Nullable String first, @Nullable String second) {
        return Optional.ofNullable(first).or(() -> Optional.ofNullable(second));
    }
}
