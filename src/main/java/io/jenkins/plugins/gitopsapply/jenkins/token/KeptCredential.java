package io.jenkins.plugins.gitopsapply.jenkins.token;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsStore;
import com.cloudbees.plugins.credentials.domains.Domain;
import hudson.security.ACL;
import hudson.security.ACLContext;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.GitOpsConfiguration;
import java.io.IOException;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;

/** A Secret text that an administrator lets builds keep a token in. */
@SuppressWarnings("try") // An ACLContext does its work by being open.
record KeptCredential(CredentialsStore store, Domain domain, StringCredentialsImpl current) {
    static KeptCredential find(String id, BuildContext build) {
        if (!GitOpsConfiguration.get().getTokenCredentialsIds().contains(id)) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "Builds may not write to the credential \"" + id + "\".",
                    "Ask an administrator to add it to \"Credentials that argocdToken may write\", under Manage Jenkins > System > GitOps Apply.");
        }
        // The old token goes to the job's agent, so the job must be one that could read it anyway.
        StringCredentialsImpl current =
                build.credentials().require(id, "", "a Secret text", StringCredentialsImpl.class);
        try (ACLContext ignored = ACL.as2(ACL.SYSTEM2)) {
            for (CredentialsStore store :
                    CredentialsProvider.lookupStores(build.run().getParent())) {
                for (Domain domain : store.getDomains()) {
                    if (store.getCredentials(domain).stream()
                            .anyMatch(each -> each instanceof StringCredentialsImpl text
                                    && text.getId().equals(id)
                                    && text.getSecret().equals(current.getSecret()))) {
                        return new KeptCredential(store, domain, current);
                    }
                }
            }
        }
        throw unwritable(id);
    }

    String value() {
        return current.getSecret().getPlainText();
    }

    void replace(Token token) {
        var replacement = new StringCredentialsImpl(
                current.getScope(), current.getId(), current.getDescription(), Secret.fromString(token.secret()));
        try (ACLContext ignored = ACL.as2(ACL.SYSTEM2)) {
            if (!store.updateCredentials(domain, current, replacement)) {
                throw unwritable(current.getId());
            }
        } catch (IOException | UnsupportedOperationException e) {
            throw unwritable(current.getId()).causedBy(e);
        }
    }

    private static Failure unwritable(String id) {
        return new Failure(
                "The credential \"" + id + "\" cannot be written.",
                "Keep it in the store of Jenkins or of a folder, and check that Jenkins can save there.");
    }
}
