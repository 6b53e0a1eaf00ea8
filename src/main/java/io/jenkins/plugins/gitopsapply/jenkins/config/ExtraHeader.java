package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.Extension;
import hudson.RelativePath;
import hudson.Util;
import hudson.model.Describable;
import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import java.util.List;
import org.jenkinsci.Symbol;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A header that is sent with every request to a server, with its value in a Secret text. */
@Restricted(NoExternalUse.class)
public final class ExtraHeader implements Describable<ExtraHeader> {
    private final String name;
    private final String valueCredentialsId;

    @DataBoundConstructor
    public ExtraHeader(@Nullable String name, @Nullable String valueCredentialsId) {
        this.name = Util.fixNull(name).strip();
        this.valueCredentialsId = Util.fixNull(valueCredentialsId).strip();
    }

    public String getName() {
        return name;
    }

    public String getValueCredentialsId() {
        return valueCredentialsId;
    }

    @Extension
    @Symbol("argocdHeader")
    public static final class DescriptorImpl extends Descriptor<ExtraHeader> {
        @Override
        public String getDisplayName() {
            return "Header";
        }

        @POST
        public FormValidation doCheckName(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            ConfiguredServerDescriptor.checkPermission(item);
            return value.contains(":")
                    ? FormValidation.error("Enter only the name, and put the value in a credential.")
                    : FormValidation.validateRequired(value);
        }

        @POST
        public ListBoxModel doFillValueCredentialsIdItems(
                @AncestorInPath @Nullable Item item,
                @RelativePath("..") @QueryParameter String url,
                @QueryParameter String valueCredentialsId) {
            return CredentialList.of(item, url, valueCredentialsId, List.of(StringCredentials.class));
        }
    }
}
