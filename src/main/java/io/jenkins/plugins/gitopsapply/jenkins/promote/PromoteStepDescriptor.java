package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.model.Item;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.AuthorForm;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ArgoCdStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.FluxBootstrapStep;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** The form of a {@link PromoteStep}. */
@Restricted(NoExternalUse.class)
public abstract class PromoteStepDescriptor extends ArgoCdStep.ArgoCdStepDescriptor
        implements AuthorForm, PullRequestForm {
    PromoteStepDescriptor() {
        SHARED_HELP.forEach(field -> addHelpFileRedirect(field, GitHost.class, field));
        addHelpFileRedirect("gitCaCertificate", GitHost.class, "caCertificate");
        addHelpFileRedirect("knownHosts", GitHost.class, "knownHosts");
        addHelpFileRedirect("hostKeyAlgorithms", FluxBootstrapStep.class, "hostKeyAlgorithms");
    }

    @Override
    protected List<RunAction> offeredActions() {
        return List.of(RunAction.APPLY, RunAction.PLAN);
    }

    @POST
    public ListBoxModel doFillFromServerItems(@AncestorInPath @Nullable Item item, @QueryParameter String fromServer) {
        ListBoxModel servers = doFillServerItems(item, fromServer);
        servers.set(0, new ListBoxModel.Option("- the target's server -", ""));
        return servers;
    }

    @POST
    public ListBoxModel doFillGitCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String gitCredentialsId) {
        return CredentialList.of(item, null, gitCredentialsId, GitCredentialSource.GIT_TYPES);
    }

    @POST
    public FormValidation doCheckSet(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
        return checkText(item, "set", value);
    }
}
