package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How to authenticate. */
@Restricted(NoExternalUse.class)
public sealed interface ArgoCdLogin extends Serializable {
    String secret();

    /** An account's or a project role's token. */
    record TokenLogin(String secret) implements ArgoCdLogin {
        public TokenLogin {
            secret = secret.strip();
            if (!secret.matches("[\\x21-\\x7e]+")) {
                throw Failure.invalid(
                        "The Argo CD token is blank, or contains a space or a line break.",
                        "Store the token alone, without \"Bearer\".");
            }
        }

        @Override
        public String toString() {
            return "a token";
        }
    }

    /** Core mode: Argo CD's API server is not used, and Kubernetes decides what the kubeconfig's user may do. */
    record CoreLogin() implements ArgoCdLogin {
        @Override
        public String secret() {
            return "";
        }
    }

    record PasswordLogin(String username, String secret) implements ArgoCdLogin {
        @Override
        public String toString() {
            return "the password of " + username;
        }
    }
}
