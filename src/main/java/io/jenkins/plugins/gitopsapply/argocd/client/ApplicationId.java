package io.jenkins.plugins.gitopsapply.argocd.client;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Where an Application is. With its project in the query, Argo CD says 404 of a missing one; without, 403. */
@Restricted(NoExternalUse.class)
public record ApplicationId(Subject subject, String namespace, String project) {
    public ApiRoute route() {
        return ApiRoute.to("applications", subject.name())
                .with("appNamespace", namespace)
                .with("project", project);
    }

    /** Its page in Argo CD's web interface. */
    public String page(String serverUrl) {
        return serverUrl + "/applications/" + namespace + "/" + subject.name();
    }
}
