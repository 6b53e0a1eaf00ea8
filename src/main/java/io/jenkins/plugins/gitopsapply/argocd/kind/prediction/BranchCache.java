package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.applicationset.ApplicationSetWriter;
import io.jenkins.plugins.gitopsapply.plan.Revisions;

/**
 * Argo CD's cache of one repository's branches and tags, which it keeps for about three minutes. No request only renews
 * it, but two that write nothing do so along the way.
 */
record BranchCache(SourceQuery query, PlanningContext planning) {
    /** Returns whether it may have changed. */
    boolean refresh() {
        if (Revisions.isCommit(Json.text(query.source(), "/targetRevision"))
                || query.source().has("chart")) {
            return false;
        }
        // A set needs a permission that few accounts have, and the repository may not have an application yet.
        SourceCheck.attempt(this::generateSet)
                .filter(error -> error instanceof ApiError api && api.denied())
                .ifPresent(denied -> SourceCheck.attempt(this::renderMissingBranch));
        return true;
    }

    private void generateSet() {
        ObjectNode set = Json.object();
        set.putObject("metadata").put("name", query.application().id().subject().name());
        set.withObject("/spec/template/spec").put("project", query.project());
        set.withArray("/spec/generators")
                .addObject()
                .putObject("git")
                .put("repoURL", query.repoUrl())
                .put("revision", "HEAD")
                .putArray("directories")
                .addObject()
                .put("path", ".git");
        planning.client()
                .send(
                        "read " + query.repoUrl(),
                        "POST",
                        ApiRoute.to("applicationsets", "generate"),
                        Json.object().set("applicationSet", ApplicationSetWriter.refreshing(set)));
    }

    /**
     * Argo CD lists the branches anew, and then fails to find this one. A render of a real one would replace the cached
     * manifests, and auto-sync would deploy a chart's new random values.
     */
    private void renderMissingBranch() {
        ArgoCdClient client = planning.client();
        Json.items(client.getOnce(
                                "list applications", ApiRoute.to("applications").with("repo", query.repoUrl()))
                        .path("items"))
                .filter(live -> live.at("/spec/sources").isEmpty())
                .findFirst()
                .map(live -> ApplicationFinder.id(live, planning.server()))
                .ifPresent(id -> client.getOnce(
                        "render " + id.subject(),
                        id.route()
                                .below("manifests")
                                .with("noCache", true)
                                .with("revision", "gitops-apply/no-such-branch")));
    }
}
