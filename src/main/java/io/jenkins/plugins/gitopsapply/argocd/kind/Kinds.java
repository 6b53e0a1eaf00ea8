package io.jenkins.plugins.gitopsapply.argocd.kind;

import java.util.List;

/** Every kind, with those that others depend on first. */
public final class Kinds {
    public static final String PROJECT = "AppProject";
    public static final String APPLICATION = "Application";

    private Kinds() {}

    public static List<Kind> all() {
        return List.of(new ProjectKind(), new ApplicationKind());
    }
}
