package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.prediction.PlannedApplication;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositorySecretKind;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Pairs the Applications that pruning deletes with the declared ones that deploy the same source to the same place. */
@Restricted(NoExternalUse.class)
public final class RenamedApplications {
    private final PlanningContext planning;
    private final Map<JsonNode, List<PlannedApplication>> byPlace;

    RenamedApplications(PlanningContext planning) {
        this.planning = planning;
        this.byPlace = planning.planned().applications().stream()
                .collect(Collectors.groupingBy(application -> place(application.spec())));
    }

    /** Checks the pairs that were given. One whose old application is gone has been carried out, and is no mistake. */
    public static void check(PlanningContext planning) {
        new TreeMap<>(planning.settings().rename()).forEach((from, to) -> {
            String pair = argument("rename") + " has " + from + "=" + to + ", but ";
            Subject old = subject(from, planning);
            Subject renamed = subject(to, planning);
            if (planning.declared().contains(old)) {
                planning.problems()
                        .add(pair + "the input still declares " + old
                                + ". Put the old name first, and remove its manifest.");
            } else if (!planning.finalStates()
                    .getOrDefault(renamed, MissingNode.getInstance())
                    .isObject()) {
                planning.problems().add(pair + "the input does not declare " + renamed + ". Correct the name.");
            }
        });
    }

    /** Whether it is to be deleted without its resources, whatever its finalizer and {@code cascade} say. */
    static boolean keepsResources(Subject deleted, PlanningContext planning) {
        return newName(deleted, planning).isPresent();
    }

    private static Optional<Subject> newName(Subject deleted, PlanningContext planning) {
        Map<String, String> rename = planning.settings().rename();
        return Optional.ofNullable(rename.get(deleted.qualifiedName()))
                .or(() ->
                        Optional.ofNullable(rename.get(planning.server().namespace() + "/" + deleted.qualifiedName())))
                .map(name -> subject(name, planning));
    }

    private static Subject subject(String name, PlanningContext planning) {
        return ApplicationFinder.subject(name, planning.server().namespace());
    }

    /** The notes on a deletion. One that would take a declared application's resources with it also gets a warning. */
    List<String> notes(Subject deleted, JsonNode live, boolean cascade) {
        Optional<Subject> given = newName(deleted, planning);
        if (given.isPresent()) {
            JsonNode spec = planning.finalStates()
                    .getOrDefault(given.get(), MissingNode.getInstance())
                    .path("spec");
            warnOfLosses(deleted, live, given.get(), spec);
            return List.of("It is renamed to " + given.get()
                    + ". Its resources are left running, and a sync of the new application takes them over.");
        }
        return byPlace.getOrDefault(place(live.path("spec")), List.of()).stream()
                // Two releases of one chart can share a namespace.
                .filter(other -> other.live().isMissingNode()
                        || changedRelease(deleted, live, other.id().subject(), other.spec())
                                .isEmpty())
                .limit(1)
                .map(other -> describe(deleted, other.id().subject(), cascade))
                .toList();
    }

    private String describe(Subject deleted, Subject other, boolean cascade) {
        if (cascade
                && planning.settings().rename().values().stream()
                        .anyMatch(name -> subject(name, planning).equals(other))) {
            planning.problems()
                    .add(
                            argument("rename") + " names " + other + ", but not " + deleted
                                    + ", which has the same source and destination and would be deleted with its resources. Correct the old name.");
        } else if (cascade) {
            planning.context()
                    .log()
                    .warn(deleted + " is deleted with its resources, but " + other
                            + " has the same source and destination. If it is renamed, keep the resources: pass "
                            + deleted.qualifiedName() + "=" + other.qualifiedName() + " with " + argument("rename")
                            + ".");
        }
        return other + " has the same source and destination, so this looks like a rename."
                + (cascade ? " To keep the resources, see " + argument("rename") + "." : "");
    }

    private void warnOfLosses(Subject deleted, JsonNode live, Subject renamed, JsonNode spec) {
        RunLog log = planning.context().log();
        changedRelease(deleted, live, renamed, spec)
                .ifPresent(release -> log.warn(renamed + " has another Helm release name than " + deleted
                        + ", so resources that are named after the release are created again, and the old ones stay. Set its helm.releaseName to \""
                        + release + "\"."));
        if (Json.strings(live.at("/metadata/finalizers")).stream()
                .anyMatch(finalizer -> finalizer.matches("(pre|post)-delete-finalizer.*"))) {
            log.warn(
                    deleted
                            + " has delete hooks, which Argo CD runs although its resources are kept. Remove them from the source before the rename.");
        }
    }

    /** The old release name of a chart whose release gets another. It is the application's name, unless the source sets one. */
    private static Optional<String> changedRelease(Subject deleted, JsonNode live, Subject renamed, JsonNode spec) {
        List<JsonNode> before = ApplicationState.sources(live.path("spec"));
        List<JsonNode> after = ApplicationState.sources(spec);
        for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
            JsonNode type = live.at("/spec/sources").isEmpty()
                    ? live.at("/status/sourceType")
                    : live.at("/status/sourceTypes/" + i);
            String release = before.get(i).at("/helm/releaseName").asText(deleted.name());
            if ((type.asText().equals("Helm")
                            || before.get(i).has("helm")
                            || before.get(i).has("chart"))
                    && !release.equals(after.get(i).at("/helm/releaseName").asText(renamed.name()))) {
                return Optional.of(release);
            }
        }
        return Optional.empty();
    }

    /** Equal for specs that deploy the same sources to the same destination, at whatever revisions. */
    private static JsonNode place(JsonNode spec) {
        ObjectNode destination = SpecNormalizer.withoutZeros(spec.path("destination"));
        if (Json.text(destination, "/name").equals("in-cluster")) {
            destination.put("server", ServerInfo.IN_CLUSTER).remove("name");
        }
        ArrayNode place = Json.array().add(destination);
        for (JsonNode source : ApplicationState.withoutRevisions(ApplicationState.sources(spec))) {
            if (source instanceof ObjectNode object) {
                object.put("repoURL", RepositorySecretKind.normalizeUrl(Json.text(source, "/repoURL")));
                object.withObjectProperty("helm").remove("releaseName");
            }
            place.add(source);
        }
        return place;
    }
}
