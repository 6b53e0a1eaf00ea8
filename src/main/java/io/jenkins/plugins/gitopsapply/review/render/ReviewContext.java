package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.preview.CopyRenderer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.TouchedApplications;
import java.util.Map;
import java.util.Optional;

/**
 * What the reviews of all applications share.
 *
 * @param live the Applications and ApplicationSets that the account can see
 * @param copies empty unless temporary applications may be made
 */
record ReviewContext(
        ArgoCdClient client,
        ServerInfo server,
        ComparedCommits commits,
        TouchedApplications touched,
        Map<Subject, JsonNode> live,
        IgnoredPaths ignored,
        Optional<CopyRenderer> copies) {

    static Subject subject(String kind, String name, String namespace, ServerInfo server) {
        return new Subject(kind, name, namespace.isEmpty() || namespace.equals(server.namespace()) ? null : namespace);
    }

    /** A missing node for one that does not exist. */
    JsonNode find(Subject subject) {
        return live.getOrDefault(subject, MissingNode.getInstance());
    }

    Secrets secrets() {
        return client.context().secrets();
    }

    /** What a parent does to the Application or ApplicationSet that is one of its resources. */
    ChildChange childChange(Subject parent, ManifestDiff diff, ManifestDiff.ChangedResource resource) {
        ResourceId id = resource.id();
        return new ChildChange(
                subject(id.kind(), id.name(), id.namespace(), server),
                parent,
                resource.action(),
                diff.manifestOf(resource.before()),
                diff.manifestOf(resource.after()));
    }
}
