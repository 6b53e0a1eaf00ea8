package io.jenkins.plugins.gitopsapply.jenkins.steps.arguments;

import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The arguments with which a step chooses its Argo CD: a named server, or one that they describe. A paused Pipeline stores
 * each field under its class, so the steps that implement this have the fields, and {@link ServerChoice} has the logic.
 */
@Restricted(NoExternalUse.class)
public interface ConnectionArguments {
    @Nullable
    String getServer();

    @Nullable
    String getServerUrl();

    @Nullable
    String getCredentialsId();

    @Nullable
    String getCaCertificate();

    boolean isInsecure();

    @Nullable
    String getKubeconfigCredentialsId();

    boolean isPortForward();

    @Nullable
    String getPortForwardNamespace();

    /** Steps that need the API server do not have this argument. */
    default boolean isCore() {
        return false;
    }

    boolean isWaitForServer();
}
