package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.hudson.plugins.folder.AbstractFolderProperty;
import com.cloudbees.hudson.plugins.folder.AbstractFolderPropertyDescriptor;
import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jenkinsci.Symbol;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** The Argo CD servers and Git hosts that a folder defines for the jobs inside it. */
@Restricted(NoExternalUse.class)
public final class FolderServers extends AbstractFolderProperty<AbstractFolder<?>> {
    private final List<ArgoCdServer> argocdServers;
    private @Nullable List<GitHost> gitHosts;

    @DataBoundConstructor
    public FolderServers(@Nullable List<ArgoCdServer> argocdServers) {
        this.argocdServers = new ArrayList<>(Util.fixNull(argocdServers));
    }

    static List<ArgoCdServer> of(AbstractFolder<?> folder) {
        FolderServers defined = folder.getProperties().get(FolderServers.class);
        return defined == null ? List.of() : defined.getArgocdServers();
    }

    /** Of each folder around an item that has any, the nearest first. */
    public static List<FolderServers> around(@Nullable Item item) {
        var levels = new ArrayList<FolderServers>();
        for (Object place = item; place instanceof Item inner; place = inner.getParent()) {
            if (place instanceof AbstractFolder<?> folder) {
                Optional.ofNullable(folder.getProperties().get(FolderServers.class))
                        .ifPresent(levels::add);
            }
        }
        return levels;
    }

    List<ConfiguredServer> all() {
        return Stream.<ConfiguredServer>concat(argocdServers.stream(), getGitHosts().stream())
                .toList();
    }

    public List<GitHost> getGitHosts() {
        return List.copyOf(Util.fixNull(gitHosts));
    }

    @DataBoundSetter
    public void setGitHosts(List<GitHost> gitHosts) {
        this.gitHosts = gitHosts.isEmpty() ? null : new ArrayList<>(gitHosts);
    }

    public List<ArgoCdServer> getArgocdServers() {
        return List.copyOf(argocdServers);
    }

    @Extension
    @Symbol("gitOpsApply")
    public static final class DescriptorImpl extends AbstractFolderPropertyDescriptor {
        @Override
        public String getDisplayName() {
            return "GitOps Apply";
        }
    }
}
