package io.jenkins.plugins.gitopsapply.promote.repository;

import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The branches of one poll, each opened once for all the conditions that read it. */
@Restricted(NoExternalUse.class)
public final class ConfigBranches {
    private final GitAccess access;
    private final RunContext context;
    private final Map<BranchAddress, ConfigBranch> opened = new ConcurrentHashMap<>();

    public ConfigBranches(GitAccess access, RunContext context) {
        this.access = access;
        this.context = context;
    }

    public ConfigBranch open(BranchAddress address) {
        return opened.computeIfAbsent(address, key -> ConfigBranch.open(key, access, context));
    }
}
