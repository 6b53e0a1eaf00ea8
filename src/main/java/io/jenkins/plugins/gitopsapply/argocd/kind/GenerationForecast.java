package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks Argo CD which Applications a set would generate. It never uses {@code dryRun}, which 2.12 ignores: that would
 * create the set.
 */
record GenerationForecast(Declared declared, JsonNode live) {
    private static final String UNKNOWN = "Its applications cannot be listed beforehand: ";

    Change describe(Change change, ObjectNode set) {
        Planning planning = declared.planning();
        if (!planning.schema().has("applicationsetApplicationSetGenerateRequest")) {
            return change.withNotes(
                    List.of(UNKNOWN + planning.server().product() + " cannot generate them for a plan."));
        }
        try {
            return compare(generate(set), new ApplicationSetState(set)).addTo(change);
        } catch (ApiError e) {
            // The server generates from what it has now, without the rest of this input.
            boolean excused = e.denied()
                    || planning.settings().has(Settings.Switch.SKIP_VALIDATION)
                    || planning.declares(
                            Crds.PROJECT, RepositoryKind.NAME, RepositoryCredentialsKind.NAME, ClusterKind.NAME);
            String words = planning.context().secrets().mask(e.words().replaceFirst(" time=\".*", ""));
            if (!excused) {
                problem("Argo CD cannot generate its applications: " + words + ". Mend that, or skip validation.");
            }
            return change.withNotes(List.of(UNKNOWN + words));
        }
    }

    private Map<Subject, JsonNode> generate(ObjectNode set) {
        Planning planning = declared.planning();
        JsonNode answer = planning.context()
                .retry()
                .call(() -> planning.client()
                        .send(
                                "generate the applications of " + declared.subject(),
                                "POST",
                                Route.to("applicationsets", "generate"),
                                Json.object().set("applicationSet", set)));
        var generated = new LinkedHashMap<Subject, JsonNode>();
        for (ObjectNode application : Json.objects(answer.path("applications"))) {
            application.withObjectProperty("metadata").put("namespace", Json.text(set, "/metadata/namespace"));
            Subject subject = Applications.subject(application, planning.server());
            if (generated.put(subject, application) != null) {
                problem("it generates " + subject + " twice. Make the template's name differ for each.");
            } else if (planning.declared().contains(subject)) {
                problem("it generates " + subject + ", which the input declares too. Keep one.");
            }
        }
        return generated;
    }

    private ChildListing compare(Map<Subject, JsonNode> generated, ApplicationSetState set) {
        Planning planning = declared.planning();
        var listing = new ChildListing(planning);
        Map<Subject, JsonNode> existing = Applications.observe(List.copyOf(generated.keySet()), planning);
        generated.forEach((subject, application) -> {
            JsonNode now = existing.get(subject);
            if (now == null) {
                listing.create(application);
            } else if (set.mayUpdate() && !set.owns(now)) {
                listing.takeOver(application);
                checkTakeover(subject, now);
            } else if (set.mayUpdate() && differs(now, application, set)) {
                listing.update(application);
            }
        });
        if (live.isObject() && set.mayDelete()) {
            new ApplicationSetState(live)
                    .children(planning.client()).stream()
                            .filter(child -> !generated.containsKey(Applications.subject(child, planning.server())))
                            .forEach(listing::delete);
        }
        return listing;
    }

    private void checkTakeover(Subject subject, JsonNode application) {
        ApplicationSetState.parentOf(application)
                .ifPresent(other -> problem("it generates " + subject + ", which ApplicationSet \"" + other
                        + "\" holds. Rename it, or remove it there first."));
        Takeover.ownerInTheWay(declared, application)
                .ifPresent(reason -> problem("it would take over " + subject + ", but " + reason));
    }

    private static boolean differs(JsonNode child, JsonNode generated, ApplicationSetState set) {
        IgnoredDifferences ignored = IgnoredDifferences.ofSet(set.set(), child);
        return !Meaning.ofApplication(ignored.removeFrom(child).path("spec"))
                .equals(Meaning.ofApplication(ignored.removeFrom(generated).path("spec")));
    }

    private void problem(String message) {
        declared.planning().problems().add(declared.document(), "/spec/generators", message);
    }
}
