package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.hudson.plugins.folder.AbstractFolderProperty;
import com.cloudbees.hudson.plugins.folder.AbstractFolderPropertyDescriptor;
import hudson.Extension;
import hudson.Util;
import java.util.ArrayList;
import java.util.List;
import org.jenkinsci.Symbol;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundConstructor;

/** The Argo CD servers that a folder defines for the jobs inside it. */
public final class FolderServers extends AbstractFolderProperty<AbstractFolder<?>> {
    private final List<ArgoCdServer> argocdServers;

    @DataBoundConstructor
    public FolderServers(@Nullable List<ArgoCdServer> argocdServers) {
        this.argocdServers = new ArrayList<>(Util.fixNull(argocdServers));
    }

    static List<ArgoCdServer> of(AbstractFolder<?> folder) {
        FolderServers defined = folder.getProperties().get(FolderServers.class);
        return defined == null ? List.of() : defined.getArgocdServers();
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
