package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.model.Describable;
import hudson.model.Item;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.steps.FluxBootstrapStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** The form of a step that only reads Git. Its fields are in {@code git.jelly} of {@link GitOpsStep}. */
@Restricted(NoExternalUse.class)
public interface GitForm {
    /** The class that has each field's help, as a descriptor's constructor passes it to {@code addHelpFileRedirect}. */
    static void redirectHelp(HelpRedirect redirect) {
        redirect.add("gitCredentialsId", PromoteStep.class, "gitCredentialsId");
        redirect.add("trustOnFirstUse", PromoteStep.class, "trustOnFirstUse");
        redirect.add("gitCaCertificate", GitHost.class, "caCertificate");
        redirect.add("knownHosts", GitHost.class, "knownHosts");
        redirect.add("allowInsecureHttp", GitHost.class, "allowInsecureHttp");
        redirect.add("hostKeyAlgorithms", FluxBootstrapStep.class, "hostKeyAlgorithms");
    }

    @POST
    default ListBoxModel doFillGitCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String gitCredentialsId) {
        return CredentialList.of(item, null, gitCredentialsId, GitCredentialSource.GIT_TYPES);
    }

    interface HelpRedirect {
        void add(String field, Class<? extends Describable<?>> owner, String ownersField);
    }
}
