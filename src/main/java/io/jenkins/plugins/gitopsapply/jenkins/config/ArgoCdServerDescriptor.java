package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.plugins.credentials.common.StandardCertificateCredentials;
import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import java.util.List;
import net.sf.json.JSONArray;
import org.jenkinsci.Symbol;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** The form of an {@link ArgoCdServer}: its checks, its credential lists and Test connection. */
@Extension
@Symbol("argocdServer")
@Restricted(NoExternalUse.class)
public final class ArgoCdServerDescriptor extends ConfiguredServerDescriptor<ArgoCdServer> {

    public ArgoCdServerDescriptor() {
        super(ArgoCdServer.class);
    }

    @Override
    public String getDisplayName() {
        return "Argo CD server";
    }

    @POST
    public FormValidation doCheckName(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
        checkPermission(item);
        return FormValidation.validateRequired(value);
    }

    @POST
    public FormValidation doCheckUrl(
            @AncestorInPath @Nullable Item item, @QueryParameter String value, @QueryParameter boolean insecure) {
        checkPermission(item);
        return value.isBlank()
                ? FormValidation.ok("Required, unless the server is reached through Kubernetes.")
                : validate(() -> {
                    String address = Endpoint.normalise(value);
                    NetworkSettings.checkCompliance(address, insecure);
                    return warnOfPlainHttp(address);
                });
    }

    @POST
    public ListBoxModel doFillCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String url, @QueryParameter String credentialsId) {
        return CredentialList.of(item, url, credentialsId, ArgoCdServer.LOGIN_TYPES);
    }

    @POST
    public ListBoxModel doFillClientCertificateCredentialsIdItems(
            @AncestorInPath @Nullable Item item,
            @QueryParameter String url,
            @QueryParameter String clientCertificateCredentialsId) {
        return CredentialList.of(
                item, url, clientCertificateCredentialsId, List.of(StandardCertificateCredentials.class));
    }

    @POST
    public ListBoxModel doFillKubeconfigCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String kubeconfigCredentialsId) {
        return CredentialList.of(item, null, kubeconfigCredentialsId, CredentialSource.TEXT_TYPES);
    }

    @POST
    public ListBoxModel doFillHeadersCredentialsIdItems(
            @AncestorInPath @Nullable Item item,
            @QueryParameter String url,
            @QueryParameter String headersCredentialsId) {
        return CredentialList.of(item, url, headersCredentialsId, List.of(StringCredentials.class));
    }

    /** Takes the form's fields as request parameters. It pairs a stored credential with any URL, so it is only for those who could save this server. */
    @POST
    public FormValidation doTestConnection(
            @AncestorInPath @Nullable AbstractFolder<?> folder, StaplerRequest2 request) {
        checkPermission(folder);

        var server = new ArgoCdServer("", request.getParameter("url"));
        request.bindParameters(server);
        // The button cannot send a repeated field, so header-rows.js gathers the rows in one.
        String rows = Util.fixEmpty(request.getParameter("headerRows"));
        if (rows != null) {
            server.setExtraHeaders(request.bindJSONToList(ExtraHeader.class, JSONArray.fromObject(rows)));
        }
        return test(folder, (credentials, context) -> {
            ServerInfo found = new ArgoCdClient(server.connect(credentials, null, null), context).readServerInfo();
            return FormValidation.ok("Connected to %s as %s.", found.product(), found.user());
        });
    }
}
