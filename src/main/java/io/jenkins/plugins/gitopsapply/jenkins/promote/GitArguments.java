package io.jenkins.plugins.gitopsapply.jenkins.promote;

import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The arguments with which a step reaches a repository that no configured Git host has. A paused Pipeline stores each
 * field under its class, so each step has the fields.
 */
@Restricted(NoExternalUse.class)
public interface GitArguments {
    @Nullable
    String getUrl();

    @Nullable
    String getGitCredentialsId();

    @Nullable
    String getGitCaCertificate();

    @Nullable
    String getKnownHosts();

    boolean isTrustOnFirstUse();

    boolean isAllowInsecureHttp();

    @Nullable
    List<String> getHostKeyAlgorithms();

    RunOptions options();

    /** Null for the branch that the target follows. */
    default @Nullable String getBranch() {
        return null;
    }

    /** Null for the kind that the host's name tells. */
    default @Nullable String getGitHostKind() {
        return null;
    }
}
