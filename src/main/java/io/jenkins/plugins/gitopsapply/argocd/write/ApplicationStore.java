package io.jenkins.plugins.gitopsapply.argocd.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * An Application.
 *
 * @param nextProject the one to which a write may move it
 * @param validate whether Argo CD is to render a changed spec before it saves it
 */
@Restricted(NoExternalUse.class)
public record ApplicationStore(ApplicationId id, String nextProject, boolean validate, ArgoCdClient client)
        implements ObjectStore {
    /** For writes that leave it in its project, and need no rendering. */
    public ApplicationStore(ApplicationId id, ArgoCdClient client) {
        this(id, id.project(), false, client);
    }

    @Override
    public Subject subject() {
        return id.subject();
    }

    @Override
    public JsonNode read() {
        return Stream.of(id.project(), nextProject)
                .distinct()
                .map(project -> client.findOnce("read " + subject(), route(project)))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Only a patch can test what was read, and Argo CD renders the source for each. */
    @Override
    public JsonNode write(JsonNode live, ObjectNode object, boolean repair) {
        String project = Json.text(SpecNormalizer.ofApplication(live.path("spec")), "/project");
        String attempt = "update " + subject();
        boolean renders = validate
                && !repair
                && !SpecNormalizer.ofApplication(live.path("spec"))
                        .equals(SpecNormalizer.ofApplication(object.path("spec")));
        if (client.core() || !renders) {
            ApiRoute route = client.onlyIfUnchanged(route(project).with("validate", false), live);
            return client.send(attempt, "PUT", route, object.deepCopy().retain("metadata", "spec"));
        }
        ObjectNode request = Json.object()
                .put("patch", Json.write(patch(live, object)))
                .put("patchType", "json")
                .put("appNamespace", id.namespace())
                .put("project", project);
        try {
            return client.send(attempt, "PATCH", route(project), request);
        } catch (ApiError e) {
            throw e.serverMessage().startsWith("error applying patch")
                            && e.serverMessage().contains("test")
                    ? ApiError.changedSinceRead(attempt)
                    : e;
        }
    }

    /** It tests the version and not the spec, since Argo CD compares values by their spelling. */
    private static ArrayNode patch(JsonNode live, JsonNode object) {
        ArrayNode patch = Json.array();
        String version = "/metadata/resourceVersion";
        patch.addObject().put("op", "test").put("path", version).set("value", live.at(version));
        for (String path : List.of("/metadata/labels", "/metadata/annotations", "/metadata/finalizers", "/spec")) {
            if (!object.at(path).isEmpty()) {
                patch.addObject().put("op", "add").put("path", path).set("value", object.at(path));
            } else if (!live.at(path).isEmpty()) {
                patch.addObject().put("op", "remove").put("path", path);
            }
        }
        return patch;
    }

    @Override
    public VersionWatch watch() {
        return client.watch(ApiRoute.to("stream", "applications")
                .with("name", subject().name())
                .with("appNamespace", id.namespace()));
    }

    private ApiRoute route(String project) {
        return id.route().with("project", project);
    }
}
