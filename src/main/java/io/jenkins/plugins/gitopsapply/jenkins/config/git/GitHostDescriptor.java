package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.jenkins.ChoiceList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.GitCredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.config.ConfiguredServerDescriptor;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.promote.repository.UrlPrefix;
import java.util.List;
import java.util.stream.Stream;
import org.jenkinsci.Symbol;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** The form of a {@link GitHost}: its checks, its lists and Test connection. */
@Extension
@Symbol("gitHost")
@Restricted(NoExternalUse.class)
public final class GitHostDescriptor extends ConfiguredServerDescriptor<GitHost> implements AuthorForm {
    public GitHostDescriptor() {
        super(GitHost.class);
    }

    @Override
    public String getDisplayName() {
        return "Git host";
    }

    @Override
    protected ArgumentNames labels() {
        return super.labels().alias("gitCaCertificate", "caCertificate");
    }

    @POST
    public FormValidation doCheckUrl(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
        checkPermission(item);
        return value.isBlank()
                ? FormValidation.validateRequired(value)
                : validate(() -> {
                    String origin = UrlPrefix.parse("url", value).origin();
                    NetworkSettings.checkCompliance(origin, false);
                    return warnOfPlainHttp(origin);
                });
    }

    @POST
    public FormValidation doCheckApiUrl(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
        checkPermission(item);
        return value.isBlank() ? FormValidation.ok() : validate(() -> warnOfPlainHttp(HostSettings.checkApiUrl(value)));
    }

    @POST
    public FormValidation doCheckAllowForks(@AncestorInPath @Nullable Item item, @QueryParameter boolean value) {
        checkPermission(item);
        return value && item != null
                ? FormValidation.warning(
                        "This has no effect in a folder. An administrator can allow forks on a global Git host.")
                : FormValidation.ok();
    }

    @POST
    public ListBoxModel doFillApiCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String apiCredentialsId) {
        return CredentialList.of(
                item,
                null,
                apiCredentialsId,
                List.of(StandardUsernamePasswordCredentials.class, StringCredentials.class));
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    public ListBoxModel doFillKindItems(@QueryParameter String kind) {
        var kinds = new ListBoxModel();
        Stream.of(GitHostKind.values()).forEach(known -> kinds.add(known.label(), known.word()));
        return ChoiceList.of(kind, kinds);
    }

    @POST
    public ListBoxModel doFillCredentialsIdItems(
            @AncestorInPath @Nullable Item item,
            @QueryParameter @Nullable String url,
            @QueryParameter String credentialsId) {
        return CredentialList.of(
                item, Util.fixNull(url).contains("://") ? url : null, credentialsId, GitCredentialSource.GIT_TYPES);
    }

    /** Takes the form's fields as request parameters. It pairs a stored credential with any URL, so it is only for those who could save this host. */
    @POST
    public FormValidation doTestConnection(
            @AncestorInPath @Nullable AbstractFolder<?> folder,
            @QueryParameter @Nullable String repository,
            StaplerRequest2 request) {
        checkPermission(folder);
        var host = new GitHost(request.getParameter("url"));
        request.bindParameters(host);
        return test(folder, (credentials, context) -> {
            UrlPrefix prefix = UrlPrefix.parse("url", host.getUrl());
            if (repository == null || repository.isBlank()) {
                return FormValidation.error("Enter the URL of a repository in \"Repository to test\".");
            }
            GitUrl url = GitUrl.parse("repository", repository);
            if (!prefix.covers(url)) {
                return FormValidation.error(
                        "%s is not below the URL prefix, so it would not get this host's credential.", url);
            }
            GitLogin login = host.login(url, credentials, false);
            login.author().check();
            ConfigBranch branch = ConfigBranch.resolve(
                    url,
                    "",
                    new GitAccess(null, null, List.of(login)),
                    context,
                    found -> new Failure(
                            "Connected, but " + url + " has no default branch.", "Push a first commit to it."));
            String main = branch.address().branch();
            String connected = "Connected. The default branch is " + main + ". Pushing was not tested.";
            GitHostKind kind = login.host().kind().of(url);
            if (kind == GitHostKind.OTHER) {
                return FormValidation.ok(connected);
            }
            if (kind == GitHostKind.AUTO) {
                return FormValidation.warning(connected
                        + "\nPull requests will not work, because the host name does not show which product this is."
                        + " Choose it under \"Kind\".");
            }
            try {
                // A branch has no request into itself, so this reads little.
                login.host()
                        .pullRequestsForPoll(login.remote(url.toString()), context.deadline())
                        .findOpen(main, main);
                return FormValidation.ok(connected + " Pull requests can be read.");
            } catch (Failure e) {
                return FormValidation.warning(connected + "\nPull requests will not work. "
                        + labels().spellIn(e.explanation().text()));
            }
        });
    }
}
