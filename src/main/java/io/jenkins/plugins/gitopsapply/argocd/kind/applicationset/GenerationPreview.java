package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
import io.jenkins.plugins.gitopsapply.argocd.kind.cluster.ClusterKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.AdoptionCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.IgnoredDifferences;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnerPruning;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.ParentObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositoryCredentialsKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositoryKind;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Asks Argo CD which Applications a set would generate. It writes nothing.
 */
record GenerationPreview(DeclaredObject declared, JsonNode live, ObjectNode set) {
    private static final String UNKNOWN = "Its applications cannot be listed in the plan: ";

    /** For a set that changes. */
    Change describe(Change change) {
        PlanningContext planning = declared.planning();
        if (!possible()) {
            return unknown(change, UNKNOWN + "that needs Argo CD's API server, which core mode does not use.");
        }
        try {
            Change listed = compare(generate(), true).addTo(change);
            return planning.declares(ClusterKind.NAME)
                            && set.at("/spec/generators").findValue("clusters") != null
                    ? listed.withNotes(
                            List.of(
                                    "Its applications are listed for the clusters as they are now. A cluster that this run creates or changes may add or remove some."))
                    : listed;
        } catch (ApiError e) {
            // The server generates from what it has now, without the rest of this input.
            boolean expected = e.denied()
                    || Variables.lacksValue(set.at("/spec/generators").toString())
                    || planning.settings().has(ApplyOptions.Switch.SKIP_VALIDATION)
                    || planning.declares(
                            ArgoCdCrds.PROJECT, RepositoryKind.NAME, RepositoryCredentialsKind.NAME, ClusterKind.NAME);
            String message = planning.context().secrets().mask(e.serverMessage().replaceFirst(" time=\".*", ""));
            if (!expected) {
                problem("Argo CD cannot generate its applications: " + message + ". Fix that. To skip this check, see "
                        + argument("validate") + ".");
            }
            return unknown(change, UNKNOWN + message);
        }
    }

    /** Before a write that takes over or deletes Applications, checks that these are still the planned ones, and that this is still allowed. */
    void recheck(Change planned) {
        List<FieldChange> losses = GeneratedApplications.losses(planned);
        if (!losses.isEmpty()) {
            Change again = describe(Change.of(declared.subject(), planned.action(), Comparison.SAME));
            new PreconditionCheck(declared, live).failOnProblems();
            if (!losses.containsAll(GeneratedApplications.losses(again))) {
                throw PreconditionCheck.changedSincePlan(
                        declared.subject(), "it would now delete or take over other applications than the plan showed");
            }
        }
    }

    /** For a set that does not change: what its generators have found since its controller last ran them. */
    Optional<GeneratedApplications> pendingChanges() {
        // A rolling sync edits its applications, which would pass for a difference in every plan.
        boolean comparable = !new ApplicationSetState(set).rolling();
        try {
            return possible()
                    ? Optional.of(compare(generate(), comparable)).filter(listing -> !listing.isEmpty())
                    : Optional.empty();
        } catch (ApiError e) {
            return Optional.empty();
        }
    }

    /** Without a list, whatever the set might delete or take over is treated as if it would. */
    Change unknown(Change change, String why) {
        PlanningContext planning = declared.planning();
        if (live.isObject() && new ApplicationSetState(set).mayDelete() && planning.declares(ArgoCdCrds.APPLICATION)) {
            new ApplicationSetState(live)
                    .children(planning.client()).stream()
                            .map(this::subject)
                            .filter(planning.declared()::contains)
                            .forEach(child ->
                                    problem("it owns " + child + ", which the input declares too, and may delete it. "
                                            + CascadeEffects.HOW_TO_DETACH));
        }
        if (planning.settings().has(ApplyOptions.Switch.PRUNE)) {
            ApplicationFinder.allAsParents(planning.client()).stream()
                    .filter(each -> OwnerPruning.isUndeclared(subject(each), each, planning) && mayGenerate(each))
                    .forEach(each -> problem(
                            "it may take over " + subject(each) + ", which pruning would delete. Apply once without "
                                    + argument("prune") + ", and then with it."));
        }
        return change.withNotes(List.of(why));
    }

    private boolean mayGenerate(JsonNode application) {
        String name = Json.text(application, "/metadata/name");
        return ApplicationSetState.parentOf(application).isEmpty()
                && (set.path("spec").has("templatePatch")
                        || set.path("spec").findValues("template").stream()
                                .map(template -> Json.text(template, "/metadata/name"))
                                .filter(pattern -> !pattern.isEmpty())
                                .anyMatch(pattern -> name.startsWith(pattern.replaceFirst("(?s)\\s*\\{\\{.*", ""))));
    }

    private boolean possible() {
        return !declared.planning().client().core();
    }

    private Map<Subject, JsonNode> generate() {
        PlanningContext planning = declared.planning();
        ObjectNode request = Json.object().set("applicationSet", ApplicationSetWriter.refreshing(set));
        JsonNode answer = planning.context()
                .retry()
                .call(() -> planning.client()
                        .send(
                                "generate the applications of " + declared.subject(),
                                "POST",
                                ApiRoute.to("applicationsets", "generate"),
                                request));
        var generated = new LinkedHashMap<Subject, JsonNode>();
        for (ObjectNode application : Json.objects(answer.path("applications"))) {
            application.withObjectProperty("metadata").put("namespace", Json.text(set, "/metadata/namespace"));
            Subject subject = subject(application);
            if (generated.put(subject, application) != null) {
                problem("it generates " + subject + " twice. Make the template's name differ for each.");
            } else if (planning.declared().contains(subject)) {
                problem("it generates " + subject + ", which the input declares too. Keep one.");
            }
        }
        return generated;
    }

    private GeneratedApplications compare(Map<Subject, JsonNode> generated, boolean updates) {
        PlanningContext planning = declared.planning();
        var state = new ApplicationSetState(set);
        var listing = new GeneratedApplications(declared);
        Map<Subject, JsonNode> existing = ApplicationFinder.observeSpecs(List.copyOf(generated.keySet()), planning);
        generated.forEach((subject, application) -> {
            JsonNode now = existing.get(subject);
            if (now == null) {
                listing.create(application);
            } else if (!state.owns(now)) {
                listing.takeOver(now, application);
                checkTakeover(subject, now);
            } else if (updates && state.mayUpdate() && differs(now, application)) {
                listing.update(now, application);
            }
        });
        if (live.isObject() && state.mayDelete()) {
            new ApplicationSetState(live)
                    .children(planning.client()).stream()
                            .filter(child -> !generated.containsKey(subject(child)))
                            .forEach(listing::delete);
        }
        return listing;
    }

    private void checkTakeover(Subject subject, JsonNode application) {
        PlanningContext planning = declared.planning();
        ParentObject.of(application, ArgoCdCrds.APPLICATION, planning.server(), planning.client())
                .filter(parent -> parent.isSet()
                        ? !OwnerPruning.prunesAndDetaches(parent, planning)
                        : !parent.dropped(application, ArgoCdCrds.APPLICATION) && !AdoptionCheck.adopts(declared))
                .ifPresent(parent -> problem("it generates " + subject + ", which " + parent + " manages. "
                        + (parent.isSet()
                                ? "Rename it. " + CascadeEffects.HOW_TO_DETACH
                                : "Remove it there first, or " + AdoptionCheck.ADOPT + ".")));
        AdoptionCheck.ownerConflict(declared, application)
                .ifPresent(reason -> problem("it would take over " + subject + ", but " + reason));
    }

    private boolean differs(JsonNode child, JsonNode generated) {
        IgnoredDifferences ignored = IgnoredDifferences.ofSet(set, child);
        return !SpecNormalizer.ofApplication(ignored.removeFrom(child).path("spec"))
                .equals(SpecNormalizer.ofApplication(
                        ignored.removeFrom(generated).path("spec")));
    }

    private Subject subject(JsonNode application) {
        return ApplicationFinder.subject(application, declared.planning().server());
    }

    private void problem(String message) {
        declared.planning().problems().add(declared.document(), "/spec/generators", message);
    }
}
