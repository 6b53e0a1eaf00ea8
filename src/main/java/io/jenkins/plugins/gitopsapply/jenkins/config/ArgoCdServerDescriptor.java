package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.plugins.credentials.common.StandardCertificateCredentials;
import hudson.Extension;
import hudson.Util;
import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormLabels;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import jenkins.model.Jenkins;
import net.sf.json.JSONArray;
import org.jenkinsci.Symbol;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** The form of an {@link ArgoCdServer}: its checks, its credential lists and Test connection. */
@Extension
@Symbol("argocdServer")
public final class ArgoCdServerDescriptor extends Descriptor<ArgoCdServer> {
    private static final Duration TEST_TIMEOUT = Duration.ofSeconds(15);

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
                    return address.startsWith("http:")
                            ? FormValidation.warning("Over plain HTTP, anyone on the network can read the credential.")
                            : FormValidation.ok();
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
        var credentials = new CredentialSource.OfGroup(folder == null ? Jenkins.get() : folder);
        var server = new ArgoCdServer("", request.getParameter("url"));
        request.bindParameters(server);
        // The button cannot send a repeated field, so header-rows.js gathers the rows in one.
        String rows = Util.fixEmpty(request.getParameter("headerRows"));
        if (rows != null) {
            server.setExtraHeaders(request.bindJSONToList(ExtraHeader.class, JSONArray.fromObject(rows)));
        }
        return validate(() -> {
            try (var log = new RunLog(line -> {})) {
                var context = RunContext.starting(RunOptions.of(RunAction.PLAN, TEST_TIMEOUT), log);
                ServerInfo found = new ArgoCdClient(server.connect(credentials, null, null), context).readServerInfo();
                return FormValidation.ok("Connected to %s as %s.", found.product(), found.user());
            }
        });
    }

    /** For the form's text area. */
    public String lines(@Nullable List<String> values) {
        return String.join("\n", Util.fixNull(values));
    }

    static void checkPermission(@Nullable Item item) {
        if (item == null) {
            Jenkins.get().checkPermission(Jenkins.ADMINISTER);
        } else {
            item.checkPermission(Item.CONFIGURE);
        }
    }

    private static FormValidation validate(Supplier<FormValidation> check) {
        try {
            return check.get();
        } catch (Failure e) {
            return FormValidation.error(
                    FormLabels.of(ArgoCdServer.class).spellIn(e.explanation().text()));
        }
    }
}
