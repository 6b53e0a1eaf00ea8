package io.jenkins.plugins.gitopsapply.argocd.client;

/** The annotations and the finalizer that Argo CD's controllers act on. */
public final class ArgoCdAnnotations {
    /** Asks for an Application to be compared afresh. The controller takes it off when it has. */
    public static final String REFRESH = "argocd.argoproj.io/refresh";

    /** Asks the source hydrator to look at its source afresh. */
    public static final String HYDRATE = "argocd.argoproj.io/hydrate";

    /** Asks for an ApplicationSet to generate afresh. */
    public static final String SET_REFRESH = "argocd.argoproj.io/application-set-refresh";

    /** Names the Application that manages a resource. */
    public static final String TRACKING = "argocd.argoproj.io/tracking-id";

    /** Our own record of an Application's last rollback. */
    public static final String ROLLBACK = "gitops-apply.jenkins.io/rollback";

    /** Has an Application's resources deleted with it. It may be followed by {@code /background}. */
    public static final String RESOURCES_FINALIZER = "resources-finalizer.argocd.argoproj.io";

    /** Ours: tells a writer that overwrites this version which of its fields were meant to change. */
    public static final String LAST_WRITE = "gitops-apply.jenkins.io/last-write";

    private ArgoCdAnnotations() {}
}
