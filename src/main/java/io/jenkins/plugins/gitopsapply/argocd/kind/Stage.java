package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;

/** The order of writes. */
enum Stage {
    PROJECTS,
    APPLICATIONS,
    DELETE_APPLICATIONS,
    DELETE_PROJECTS;

    Write write(Subject subject, Runnable action) {
        return new Write(ordinal(), subject, action);
    }
}
