package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.util.HashMap;
import java.util.Map;
import okhttp3.Credentials;
import org.jspecify.annotations.Nullable;

/** How a host's API is reached, and with which password or token. */
record ApiConnection(
        GitCredential credential, HostTrust trust, @Nullable HttpProxy proxy, Deadline deadline) {
    /** Whether the user name is an account's. Bitbucket's access tokens have a fixed one, which only Git accepts. */
    boolean hasAccountName() {
        return !username().isEmpty() && !username().equals("x-token-auth");
    }

    private String username() {
        return credential instanceof GitCredential.Password login ? login.username() : "";
    }

    String secret() {
        return credential instanceof GitCredential.Password login
                ? login.password()
                : ((GitCredential.Bearer) credential).token().strip();
    }

    String basic() {
        return Credentials.basic(username(), secret(), UTF_8);
    }

    String bearer() {
        if (!secret().strip().matches("[!-~]+")) {
            throw Failure.invalid(
                    "The token for the Git host's API is empty, or has a character that no token has.",
                    "Copy the token into the credential again. An account's password does not work here.");
        }
        return "Bearer " + secret().strip();
    }

    Endpoint endpoint(String root, String authorization, Map<String, String> otherHeaders) {
        if (root.startsWith("http:") && !trust.allowInsecureHttp()) {
            throw Failure.invalid(
                    "The Git host's API at " + root + " uses plain HTTP, which is not encrypted.",
                    "Use HTTPS, or set " + argument("allowInsecureHttp") + " on a trusted network.");
        }
        var headers = new HashMap<>(otherHeaders);
        headers.put("Authorization", authorization);
        headers.putIfAbsent("Accept", "application/json");
        return new Endpoint(root, new Tls(trust.caCertificate(), false, null, null), headers, proxy);
    }
}
