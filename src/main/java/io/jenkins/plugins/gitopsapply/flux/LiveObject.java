package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.Labels;
import io.jenkins.plugins.gitopsapply.kube.Resource;
import io.jenkins.plugins.gitopsapply.plan.Subject;

/** An object as it was read from the cluster. The items of a list do not name their kind. */
record LiveObject(String kind, Resource resource, JsonNode json) {
    LiveObject {
        resource = resource.in(json.at("/metadata/namespace").textValue());
    }

    Subject subject() {
        return Kinds.subject(kind, json);
    }

    String name() {
        return Kinds.name(json);
    }

    String uid() {
        return Json.text(json, "/metadata/uid");
    }

    boolean is(String otherKind) {
        return kind.equals(otherKind);
    }

    boolean isPartOfFlux() {
        return Labels.of(json, Labels.PART_OF).equals("flux");
    }

    boolean isController() {
        return is(Kinds.DEPLOYMENT) && isPartOfFlux();
    }

    /** For a controller: whether the definition is one of its own. */
    boolean uses(LiveObject definition) {
        return name().equals(Labels.of(definition.json(), Labels.COMPONENT));
    }
}
