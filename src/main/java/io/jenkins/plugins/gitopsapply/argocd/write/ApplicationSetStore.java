package io.jenkins.plugins.gitopsapply.argocd.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An ApplicationSet. The API server has no guard for its writes, and no watch of it before 3.4. */
@Restricted(NoExternalUse.class)
public record ApplicationSetStore(Subject subject, String namespace, ArgoCdClient client) implements ObjectStore {
    @Override
    public JsonNode read() {
        return client.findOnce(
                "read " + subject,
                ApiRoute.to("applicationsets", subject.name()).with("appsetNamespace", namespace));
    }

    @Override
    public JsonNode write(JsonNode live, ObjectNode object, boolean repair) {
        ObjectNode body = object.deepCopy().retain("metadata", "spec");
        body.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations", "finalizers");
        ApiRoute route = client.onlyIfUnchanged(ApiRoute.to("applicationsets").with("upsert", true), live);
        return client.send("update " + subject, "POST", route, body);
    }

    @Override
    public VersionWatch watch() {
        return client.watch(ApiRoute.to("stream", "applicationsets")
                .with("name", subject.name())
                .with("appSetNamespace", namespace));
    }
}
