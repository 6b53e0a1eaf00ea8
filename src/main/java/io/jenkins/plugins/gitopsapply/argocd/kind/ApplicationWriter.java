package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Saves one Application. Argo CD lets the last writer win, so each attempt starts from a fresh read. */
final class ApplicationWriter {
    /** For this many attempts, or some three seconds, Argo CD's cache may not know an object that was just made. */
    private static final int MOST_REFUSALS = 5;

    private static final Pattern TAKEN =
            Pattern.compile("existing application spec is different|unable to check existing application");

    private final Declared declared;
    private final JsonNode observed;
    private final Planning planning;
    private int refusals;

    ApplicationWriter(Declared declared, JsonNode observed) {
        this.declared = declared;
        this.observed = observed;
        this.planning = declared.planning();
    }

    void save(Declared.Draft planned) {
        var first = new AtomicBoolean(true);
        planning.context().retry().run(() -> {
            // A create is refused if another has come between, so its first attempt needs no read.
            JsonNode live = observed.isMissingNode() && first.getAndSet(false) ? observed : read(planned);
            Declared.Draft draft = declared.redraft(planned, live);
            if (draft.needsWrite()) {
                declared.verify(draft, write(draft, live));
            }
        });
    }

    /** Looks in the project that it was in, and in the one to which an unanswered write may have moved it. */
    private JsonNode read(Declared.Draft planned) {
        return Stream.of(observed, planned.object())
                .filter(JsonNode::isObject)
                .map(application ->
                        Applications.id(application, planning.server()).route())
                .distinct()
                .map(route -> planning.client().findOnce("read " + declared.subject(), route))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private JsonNode write(Declared.Draft draft, JsonNode live) {
        try {
            return live.isMissingNode()
                    ? send("create", "POST", Route.to("applications"), draft.object(), true)
                    : update(draft, live);
        } catch (ApiError e) {
            // To Argo CD, creating a namesake of another project's application is moving that one.
            if (live.isMissingNode() && e.denied() && !e.words().contains("applications, create,")) {
                throw ApplicationAccess.perhapsTaken(declared, e);
            }
            boolean unknownProject = e.words().contains("does not exist")
                    && e.words().contains("project")
                    && !e.words().contains("path");
            if ((unknownProject || TAKEN.matcher(e.words()).find()) && ++refusals <= MOST_REFUSALS) {
                throw new TransientFailure(e);
            }
            throw e;
        }
    }

    /** Where only the spec changes, metadata is not sent, so that not even a racing writer's can be lost. */
    private JsonNode update(Declared.Draft draft, JsonNode live) {
        Route route = Applications.id(live, planning.server()).route();
        ObjectNode object = draft.object();
        ObjectNode metadata = Meaning.withoutZeros(object.path("metadata"));
        if (!metadata.equals(Meaning.withoutZeros(live.path("metadata"))
                .retain("name", "namespace", "labels", "annotations", "finalizers"))) {
            return send("update", "PUT", route, object, draft.comparison().differs());
        }
        return object.deepCopy().set("spec", send("update", "PUT", route.below("spec"), object.path("spec"), true));
    }

    private JsonNode send(String verb, String method, Route route, JsonNode body, boolean changes) {
        boolean validate = changes && !planning.settings().has(Settings.Switch.SKIP_VALIDATION);
        return planning.client().send(verb + " " + declared.subject(), method, route.with("validate", validate), body);
    }
}
