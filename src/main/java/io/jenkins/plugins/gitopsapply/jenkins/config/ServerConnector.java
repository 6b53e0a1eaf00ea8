package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.cloudbees.plugins.credentials.common.StandardCertificateCredentials;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.Util;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.kube.LocalAccess;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;

/**
 * Turns a server's settings and credentials into plain values.
 *
 * @param login the id of a credential to use in place of the server's own
 */
record ServerConnector(ArgoCdServer server, @Nullable String login) {
    /** The ids of the server's own credentials that {@link #connect} looks up. */
    List<String> ownCredentialsIds() {
        return Stream.concat(
                        Stream.of(
                                login == null && !server.isCore() ? server.getCredentialsId() : null,
                                server.getClientCertificateCredentialsId(),
                                server.getHeadersCredentialsId(),
                                server.getKubeconfigCredentialsId()),
                        server.getExtraHeaders().stream().map(ExtraHeader::getValueCredentialsId))
                .filter(Objects::nonNull)
                .toList();
    }

    ArgoCdConnection connect(CredentialSource credentials, @Nullable LocalAccess local) {
        var route = new ClusterConnector(server);
        boolean inCluster = route.isUsed();
        String url = server.getUrl();
        if (!inCluster && url.isEmpty()) {
            throw Failure.invalid(
                    "The Argo CD server has no " + argument("url") + ".",
                    "Set it to the address of Argo CD's web interface.");
        }
        // Through Kubernetes, credentials do not go to the URL, so it must not satisfy their domain.
        String address = inCluster ? ArgoCdConnection.UNEXPOSED_URL : Endpoint.normalise(url);
        if (!inCluster) {
            NetworkSettings.checkCompliance(address, server.isInsecure());
        }
        var endpoint = new Endpoint(
                url.isEmpty() ? address : url,
                tls(credentials, address),
                headers(credentials, address),
                NetworkSettings.proxy());
        return new ArgoCdConnection(
                endpoint,
                server.isCore() ? new ArgoCdLogin.CoreLogin() : login(credentials, address),
                server.isWaitForServer(),
                inCluster ? route.installation(credentials, local) : null);
    }

    private Map<String, String> headers(CredentialSource credentials, String address) {
        var lines = new ArrayList<>(Util.fixNull(server.getHeaders()).lines().toList());
        for (ExtraHeader header : server.getExtraHeaders()) {
            if (header.getName().contains(":") || header.getValueCredentialsId().isEmpty()) {
                throw Failure.invalid(
                        "An entry of the server's " + argument("extraHeaders")
                                + " needs a name without a colon, and a credential.",
                        "Enter only the header's name, and store its value as a Secret text credential.");
            }
            lines.add(header.getName() + ": " + secretText(header.getValueCredentialsId(), credentials, address));
        }
        Optional.ofNullable(server.getUserAgent()).ifPresent(value -> lines.add("User-Agent: " + value));
        Optional.ofNullable(server.getHeadersCredentialsId())
                .ifPresent(id -> secretText(id, credentials, address).lines().forEach(lines::add));
        return Endpoint.parseHeaders(lines);
    }

    private static String secretText(String id, CredentialSource credentials, String address) {
        return credentials
                .require(id, address, "a Secret text", StringCredentials.class)
                .getSecret()
                .getPlainText();
    }

    private Tls tls(CredentialSource credentials, String address) {
        String id = server.getClientCertificateCredentialsId();
        return id == null
                ? new Tls(server.getCaCertificate(), server.isInsecure(), null, null)
                : ClientCertificate.tls(
                        credentials.require(id, address, "a Certificate", StandardCertificateCredentials.class),
                        server.getCaCertificate(),
                        server.isInsecure());
    }

    private ArgoCdLogin login(CredentialSource credentials, String address) {
        String id = login == null ? server.getCredentialsId() : login;
        if (id == null) {
            throw Failure.invalid(
                    "No credential is set for Argo CD.",
                    "Set " + argument("credentialsId") + ", on the step or on the server.");
        }
        StandardCredentials found = credentials.require(
                id, address, "a Secret text (a token) or a Username with password", ArgoCdServer.LOGIN_TYPES);
        return found instanceof StandardUsernamePasswordCredentials user
                ? new ArgoCdLogin.PasswordLogin(
                        user.getUsername(), user.getPassword().getPlainText())
                : new ArgoCdLogin.TokenLogin(
                        ((StringCredentials) found).getSecret().getPlainText());
    }
}
