package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.BulkChange;
import hudson.Extension;
import hudson.ExtensionList;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jenkins.model.GlobalConfiguration;
import jenkins.model.Jenkins;
import net.sf.json.JSONObject;
import org.jenkinsci.Symbol;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.StaplerRequest2;

/** The plugin's part of the system configuration. */
@Extension
@Symbol("gitOpsApply")
@Restricted(NoExternalUse.class)
public final class GitOpsConfiguration extends GlobalConfiguration {
    private List<ArgoCdServer> argocdServers = new ArrayList<>();

    private List<String> tokenCredentialsIds = new ArrayList<>();

    private FolderHistory folderHistory = new FolderHistory();
    private List<GitHost> gitHosts = new ArrayList<>();
    private FolderHistory gitHostFolderHistory = new FolderHistory();

    public GitOpsConfiguration() {
        load();
    }

    public static GitOpsConfiguration get() {
        return ExtensionList.lookupSingleton(GitOpsConfiguration.class);
    }

    @Override
    public String getDisplayName() {
        return "GitOps Apply";
    }

    public synchronized List<ArgoCdServer> getArgocdServers() {
        return List.copyOf(argocdServers);
    }

    /** For Configuration as Code and scripts, whose new servers may still name folders that have moved. */
    @DataBoundSetter
    public synchronized void setArgocdServers(List<ArgoCdServer> servers) {
        replaceServers(servers, argocdServers);
    }

    /** @param current those whose {@code folders} are known to be present names */
    private synchronized void replaceServers(List<ArgoCdServer> servers, List<ArgoCdServer> current) {
        folderHistory.update(servers, current);
        HeaderMigration.migrate(Jenkins.get(), servers);
        argocdServers = new ArrayList<>(servers);
        save();
    }

    public synchronized List<GitHost> getGitHosts() {
        return List.copyOf(gitHosts);
    }

    /** Like {@link #setArgocdServers}. */
    @DataBoundSetter
    public synchronized void setGitHosts(List<GitHost> hosts) {
        replaceGitHosts(hosts, gitHosts);
    }

    private synchronized void replaceGitHosts(List<GitHost> hosts, List<GitHost> current) {
        gitHostFolderHistory.update(hosts, current);
        gitHosts = new ArrayList<>(hosts);
        save();
    }

    synchronized void migrateHeaders() {
        if (HeaderMigration.migrate(Jenkins.get(), argocdServers)) {
            save();
        }
    }

    synchronized void follow(FolderMove move) {
        folderHistory.add(move, argocdServers);
        gitHostFolderHistory.add(move, gitHosts);
        if (move.applyTo(
                Stream.concat(argocdServers.stream(), gitHosts.stream()).toList())) {
            save();
        }
    }

    /** The credentials that {@code argocdToken} may write. */
    public synchronized List<String> getTokenCredentialsIds() {
        return List.copyOf(tokenCredentialsIds);
    }

    /** The form sends them as one text. */
    @DataBoundSetter
    public synchronized void setTokenCredentialsIds(List<String> ids) {
        tokenCredentialsIds = new ArrayList<>(ids.stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(id -> !id.isEmpty())
                .toList());
        save();
    }

    /** For the form's text area. */
    public String tokenCredentialsLines() {
        return String.join("\n", getTokenCredentialsIds());
    }

    @Override
    public boolean configure(StaplerRequest2 request, JSONObject form) throws FormException {
        try (var change = new BulkChange(this)) {
            // A form from which the last server was removed has no list at all.
            List<ArgoCdServer> servers = request.bindJSONToList(ArgoCdServer.class, form.opt("argocdServers"));
            replaceServers(servers, servers);
            List<GitHost> hosts = request.bindJSONToList(GitHost.class, form.opt("gitHosts"));
            replaceGitHosts(hosts, hosts);
            request.bindJSON(this, form.discard("argocdServers").discard("gitHosts"));
            change.commit();
            return true;
        } catch (IOException e) {
            throw new FormException(e, "argocdServers");
        }
    }
}
