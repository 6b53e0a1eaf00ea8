package io.jenkins.plugins.gitopsapply.argocd.client;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The kinds that Argo CD keeps as Kubernetes objects of their own. */
@Restricted(NoExternalUse.class)
public final class ArgoCdCrds {
    public static final String API_VERSION = "argoproj.io/v1alpha1";
    public static final String PROJECT = "AppProject";
    public static final String APPLICATION = "Application";
    public static final String APPLICATION_SET = "ApplicationSet";

    private ArgoCdCrds() {}
}
