package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An object as it was read from the cluster. The items of a list do not name their kind. */
@Restricted(NoExternalUse.class)
public record LiveObject(String kind, ApiResource resource, JsonNode json) {
    public LiveObject {
        resource = resource.in(json.at("/metadata/namespace").textValue());
    }

    public Subject subject() {
        return FluxResources.subject(kind, json);
    }

    public String name() {
        return FluxResources.name(json);
    }

    public String uid() {
        return Json.text(json, "/metadata/uid");
    }

    public boolean is(String otherKind) {
        return kind.equals(otherKind);
    }

    public boolean isPartOfFlux() {
        return FluxLabels.of(json, FluxLabels.PART_OF).equals("flux");
    }

    public boolean isController() {
        return is(FluxResources.DEPLOYMENT) && isPartOfFlux();
    }

    /** For a controller: whether the definition is one of its own. */
    public boolean uses(LiveObject definition) {
        return name().equals(FluxLabels.of(definition.json(), FluxLabels.COMPONENT));
    }
}
