package io.jenkins.plugins.gitopsapply.argocd.client;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The annotations and the finalizer that Argo CD's controllers act on. */
@Restricted(NoExternalUse.class)
public final class ArgoCdAnnotations {
    /** Requests a refresh of an Application. The controller removes it when it is done. */
    public static final String REFRESH = "argocd.argoproj.io/refresh";

    /** Requests a hydration from the source hydrator. */
    public static final String HYDRATE = "argocd.argoproj.io/hydrate";

    /** Requests that an ApplicationSet runs its generators again. */
    public static final String SET_REFRESH = "argocd.argoproj.io/application-set-refresh";

    /** Names the Application that manages a resource. */
    public static final String TRACKING = "argocd.argoproj.io/tracking-id";

    /** The plugin's record of an Application's last rollback. */
    public static final String ROLLBACK = "gitops-apply.jenkins.io/rollback";

    /** Has an Application's resources deleted with it. It may be followed by {@code /background}. */
    public static final String RESOURCES_FINALIZER = "resources-finalizer.argocd.argoproj.io";

    /** The plugin's own. It tells a writer that overwrites this version which of its fields were meant to change. */
    public static final String LAST_WRITE = "gitops-apply.jenkins.io/last-write";

    private ArgoCdAnnotations() {}
}
