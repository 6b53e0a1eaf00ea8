package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.cloudbees.jenkins.plugins.sshcredentials.SSHUserPrivateKey;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import com.cloudbees.plugins.credentials.common.UsernameCredentials;
import hudson.Util;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jenkinsci.plugins.plaincredentials.FileCredentials;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Turns {@code secretVars} into variables: NAME is a credential's secret, and NAME_USR its user name if it has one. */
@Restricted(NoExternalUse.class)
public final class CredentialVariables {
    private static final String WANTED = "a Secret text, Secret file, Username with password or SSH key";
    private static final List<Class<? extends StandardCredentials>> TYPES = List.of(
            StringCredentials.class,
            FileCredentials.class,
            StandardUsernamePasswordCredentials.class,
            SSHUserPrivateKey.class);

    private CredentialVariables() {}

    public static Variables bind(Map<String, String> given, Map<String, String> ids, CredentialSource source) {
        var plain = new HashMap<>(given);
        var secret = new HashMap<String, String>();
        ids.forEach((name, id) -> {
            if (Util.fixEmptyAndTrim(id) == null) {
                secret.put(name, Variables.NO_VALUE);
                if (!given.containsKey(name + "_USR") && !ids.containsKey(name + "_USR")) {
                    secret.put(name + "_USR", Variables.NO_VALUE);
                }
                return;
            }
            StandardCredentials credential = source.require(id, "", WANTED, TYPES);
            secret.put(name, secretOf(credential));
            if (credential instanceof UsernameCredentials user
                    && !user.getUsername().isBlank()) {
                (user.isUsernameSecret() ? secret : plain).put(name + "_USR", user.getUsername());
            }
        });
        return new Variables(plain, secret);
    }

    private static String secretOf(StandardCredentials credential) {
        if (credential instanceof StringCredentials text) {
            return text.getSecret().getPlainText();
        }
        if (credential instanceof StandardUsernamePasswordCredentials login) {
            return login.getPassword().getPlainText();
        }
        return credential instanceof SSHUserPrivateKey key
                ? keyOf(key)
                : InputText.decode(credential.getId(), CredentialSource.content((FileCredentials) credential))
                        .content();
    }

    private static String keyOf(SSHUserPrivateKey key) {
        if (!Secret.toString(key.getPassphrase()).isEmpty()
                || key.getPrivateKeys().size() != 1) {
            throw Failure.invalid(
                    "The credential \"" + key.getId() + "\" in " + argument("secretVars")
                            + " must be one SSH key without a passphrase.",
                    "Argo CD cannot use a key that has a passphrase. Store one without.");
        }
        return key.getPrivateKeys().get(0);
    }
}
