package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.WindowSchedule;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The sync windows that apply to one Application. Argo CD's refusal does not say which of them forbids a sync.
 *
 * @param active those of the assigned ones that are open now
 */
@Restricted(NoExternalUse.class)
public record SyncWindows(String project, List<JsonNode> assigned, List<JsonNode> active) {
    public static final String BLOCKED = "cannot be synced: blocked by sync window";
    public static final String REMEDY =
            "Run again when the project's sync windows allow it, or let the window permit manual syncs.";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** Of an application as it is saved. */
    public static SyncWindows of(ApplicationId id, JsonNode application, ArgoCdClient client) {
        if (client.core()) {
            return among(definedFor(id.project(), MissingNode.getInstance(), client), id, application, Instant.now());
        }
        JsonNode answer = client.get(
                "read the sync windows of " + id.subject(), id.route().below("syncwindows"));
        var windows = new SyncWindows(
                id.project(),
                Json.items(answer.path("assignedWindows")).toList(),
                Json.items(answer.path("activeWindows")).toList());
        return windows.obstacles().isEmpty() ? windows : windows.asDefined(id, application, client);
    }

    /** Argo CD's answer lacks each window's description and time zone, which only the project has. */
    private SyncWindows asDefined(ApplicationId id, JsonNode application, ArgoCdClient client) {
        List<JsonNode> defined = among(
                        definedFor(project, MissingNode.getInstance(), client), id, application, Instant.now())
                .assigned();
        UnaryOperator<JsonNode> find = window -> {
            List<JsonNode> same = defined.stream()
                    .filter(each -> Stream.of("/kind", "/schedule", "/duration")
                                    .allMatch(key -> each.at(key).equals(window.at(key)))
                            && each.path("manualSync").asBoolean()
                                    == window.path("manualSync").asBoolean())
                    .toList();
            return same.size() == 1 ? same.get(0) : window;
        };
        return new SyncWindows(
                project,
                assigned.stream().map(find).toList(),
                active.stream().map(find).toList());
    }

    /**
     * All windows of a project and of its global projects, as far as this credential may read them.
     *
     * @param declared the project as it is about to be saved; a missing node for the live one
     */
    public static List<JsonNode> definedFor(String project, JsonNode declared, ArgoCdClient client) {
        ApiRoute route = ApiRoute.to("projects", project);
        Stream<JsonNode> global = client.core()
                ? Stream.empty()
                : Json.items(
                        readIfPermitted(route.below("globalprojects"), client).path("items"));
        return Stream.concat(Stream.of(declared.isMissingNode() ? readIfPermitted(route, client) : declared), global)
                .flatMap(each -> Json.items(each.at("/spec/syncWindows")))
                .toList();
    }

    private static JsonNode readIfPermitted(ApiRoute route, ArgoCdClient client) {
        try {
            return client.get("read the project's sync windows", route);
        } catch (ApiError e) {
            if (e.denied() || e.notFound()) {
                return MissingNode.getInstance();
            }
            throw e;
        }
    }

    /** Works out what Argo CD would, for an application that it does not have in this form yet. */
    public static SyncWindows among(List<JsonNode> windows, ApplicationId id, JsonNode application, Instant now) {
        List<JsonNode> assigned = windows.stream()
                .filter(window -> covers(window, id, application.at("/spec/destination")))
                .<JsonNode>map(window -> window.<ObjectNode>deepCopy().put("timeZone", Json.text(window, "/timeZone")))
                .toList();
        return new SyncWindows(
                id.project(),
                assigned,
                assigned.stream()
                        .filter(window -> new WindowSchedule(window, now).isOpen())
                        .toList());
    }

    private static boolean covers(JsonNode window, ApplicationId id, JsonNode destination) {
        Map<String, List<String>> names = Map.of(
                "applications", List.of(id.subject().name()),
                "namespaces", List.of(Json.text(destination, "/namespace")),
                "clusters",
                        Stream.of("/name", "/server")
                                .map(key -> Json.text(destination, key))
                                .filter(text -> !text.isEmpty())
                                .toList());
        List<Boolean> matches = names.entrySet().stream()
                .filter(selector -> !window.path(selector.getKey()).isEmpty())
                .map(selector -> Json.strings(window.path(selector.getKey())).stream()
                        .anyMatch(glob -> selector.getValue().stream().anyMatch(name -> matches(glob, name))))
                .toList();
        return matches.contains(true) && !(window.path("andOperator").asBoolean() && matches.contains(false));
    }

    /** In Argo CD's globs no character is a separator, so those of a URL are hidden from Java's. */
    private static boolean matches(String glob, String name) {
        UnaryOperator<String> flat = text -> text.replace('/', '%').replace(':', '@');
        try {
            return FileSystems.getDefault()
                    .getPathMatcher("glob:" + flat.apply(glob))
                    .matches(Path.of(flat.apply(name)));
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /**
     * A sentence for each window that forbids a sync now.
     *
     * @param manual false to ask about auto-sync
     */
    public List<String> blocking(boolean manual) {
        return obstacles().stream()
                .filter(window -> !(manual && window.path("manualSync").asBoolean()))
                .map(this::describe)
                .toList();
    }

    private List<JsonNode> obstacles() {
        List<JsonNode> denying = ofKind(active, "deny");
        return !denying.isEmpty() ? denying : ofKind(active, "allow").isEmpty() ? ofKind(assigned, "allow") : List.of();
    }

    private String describe(JsonNode window) {
        String kind = Json.text(window, "/kind");
        String description = ApiError.tidy(Json.text(window, "/description"));
        // Without its definition, its time zone is not known.
        Optional<WindowSchedule> schedule =
                Optional.of(new WindowSchedule(window, Instant.now())).filter(known -> window.has("timeZone"));
        String state = kind.equals("deny")
                ? "is active"
                        + schedule.flatMap(WindowSchedule::end)
                                .map(end -> " until " + TIME.format(end))
                                .orElse("")
                : "is not open"
                        + schedule.flatMap(WindowSchedule::nextStart)
                                .map(start -> " until " + TIME.format(start))
                                .orElse("");
        return "The " + kind + " window \"" + Json.text(window, "/schedule") + "\" for "
                + Json.text(window, "/duration") + " of project \"" + project + "\" " + state
                + (description.isEmpty() ? "." : ": \"" + description + "\".");
    }

    private static List<JsonNode> ofKind(List<JsonNode> windows, String kind) {
        return windows.stream()
                .filter(window -> Json.text(window, "/kind").equals(kind))
                .toList();
    }
}
