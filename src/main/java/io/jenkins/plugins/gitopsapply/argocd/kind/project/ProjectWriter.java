package io.jenkins.plugins.gitopsapply.argocd.kind.project;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.DependentApplications;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/**
 * Saves one AppProject. Argo CD checks its resource version, so a write that lost a race is made again from a fresh read.
 * It refuses an application that its project does not permit, and a project that does not permit its applications; so
 * where both change, the project first permits the old and the new, and is narrowed once they have moved.
 */
final class ProjectWriter {
    private static final List<String> PERMISSIONS = List.of("sourceRepos", "destinations", "sourceNamespaces");

    /** For this long, an ApplicationSet may not yet have moved its applications. */
    private static final Duration MOVE_GRACE = Duration.ofSeconds(30);

    private final DeclaredObject declared;
    private final PlanningContext planning;
    private final AtomicReference<DeclaredObject.Draft> planned;

    ProjectWriter(DeclaredObject declared, DeclaredObject.Draft draft) {
        this.declared = declared;
        this.planning = declared.planning();
        this.planned = new AtomicReference<>(draft);
    }

    /** Whether this update takes away a permission that applications of the same run may still be using. */
    boolean needsTwoSteps(JsonNode live) {
        boolean moves = planning.declares(ArgoCdCrds.APPLICATION, ArgoCdCrds.APPLICATION_SET)
                || planning.settings().has(ApplyOptions.Switch.PRUNE);
        JsonNode spec = draft().object().path("spec");
        return moves
                && !SpecNormalizer.ofProject(widened(live.path("spec"), spec)).equals(SpecNormalizer.ofProject(spec));
    }

    void save() {
        planning.context().retry().run(() -> write(false));
    }

    void widen() {
        planned.set(declared.over(planning.context().retry().call(() -> write(true))));
        planning.context()
                .log()
                .event(
                        "Updated " + declared.subject()
                                + " to permit both its old and its new sources and destinations, until its applications have moved");
    }

    void narrow() {
        DependentApplications.ofProject(declared.subject(), planning).awaitLeaving();
        Deadline grace = Deadline.after(planning.declares(ArgoCdCrds.APPLICATION_SET) ? MOVE_GRACE : Duration.ZERO);
        planning.context().retry().run(() -> {
            try {
                write(false);
            } catch (ApiError e) {
                if (e.serverMessage().contains("became invalid") && !grace.expired()) {
                    throw new TransientFailure(e);
                }
                throw e;
            }
        });
    }

    private DeclaredObject.Draft draft() {
        return requireNonNull(planned.get());
    }

    /** Returns the project as it is afterwards. */
    private JsonNode write(boolean wide) {
        Subject subject = declared.subject();
        JsonNode live = ProjectKind.read(subject.name(), planning.client());
        DeclaredObject.Draft draft = declared.redraft(draft(), live);
        if (!draft.needsWrite()) {
            return live;
        }
        ObjectNode object = draft.object();
        if (wide) {
            object.set("spec", widened(live.path("spec"), object.path("spec")));
        }
        JsonNode saved;
        if (live instanceof ObjectNode project) {
            // The whole live object goes back: Argo CD authenticates role tokens against its status.
            project.withObjectProperty("metadata").setAll(object.withObjectProperty("metadata"));
            project.set("spec", RoleTokens.carriedOver(live.path("spec"), object.path("spec")));
            saved = send("update " + subject, "PUT", ApiRoute.to("projects", subject.name()), project);
        } else {
            saved = send("create " + subject, "POST", ApiRoute.to("projects"), object);
        }
        declared.verify(object, saved);
        return saved;
    }

    private JsonNode send(String attempt, String method, ApiRoute route, JsonNode project) {
        return planning.client().send(attempt, method, route, Json.object().set("project", project));
    }

    /** The new spec, with what the old one allows added, and only those denials that both have. */
    private static JsonNode widened(JsonNode old, JsonNode spec) {
        if (old.isMissingNode()) {
            return spec;
        }
        ObjectNode wide = spec.deepCopy();
        for (String key : PERMISSIONS) {
            Set<String> before =
                    Json.items(old.path(key)).map(ProjectWriter::identity).collect(Collectors.toSet());
            Set<String> after =
                    Json.items(spec.path(key)).map(ProjectWriter::identity).collect(Collectors.toSet());
            ArrayNode entries = wide.putArray(key);
            Json.items(spec.path(key))
                    .filter(entry -> !denies(entry) || before.contains(identity(entry)))
                    .forEach(entries::add);
            Json.items(old.path(key))
                    .filter(entry -> !denies(entry) && !after.contains(identity(entry)))
                    .forEach(entries::add);
        }
        return wide;
    }

    /** Equal for entries that Argo CD treats as duplicates. */
    private static String identity(JsonNode entry) {
        String server = Json.text(entry, "/server");
        return entry.asText() + (server.isEmpty() ? Json.text(entry, "/name") : server) + " "
                + Json.text(entry, "/namespace");
    }

    private static boolean denies(JsonNode entry) {
        return entry.asText().startsWith("!") || Json.items(entry).anyMatch(ProjectWriter::denies);
    }
}
