package io.jenkins.plugins.gitopsapply.argocd.get;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The tables that a get can show. They are made from masked objects, and leave out a column that is empty. */
@Restricted(NoExternalUse.class)
public enum ObjectTable {
    STATUS(List.of(
            "KIND",
            "NAME",
            "PROJECT",
            "SYNC",
            "HEALTH",
            "REVISION",
            "LAST SYNC",
            "POLICY",
            "DESTINATION",
            "CONNECTION",
            "OWNER",
            "CONDITIONS")),
    HISTORY(List.of("APPLICATION", "ID", "DEPLOYED", "REVISION", "TARGET", "BY")),
    RESOURCES(List.of("APPLICATION", "RESOURCE", "SYNC", "HEALTH", "MESSAGE"));

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an unmodifiable list.
    private final List<String> titles;

    ObjectTable(List<String> titles) {
        this.titles = titles;
    }

    public static List<String> words() {
        return Stream.of(values())
                .map(table -> table.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    static ObjectTable named(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** Empty where there is no row. */
    String of(List<ObjectNode> objects, ServerInfo server) {
        List<List<String>> rows = objects.stream()
                .flatMap(object ->
                        rows(object, ApplicationFinder.subject(object, server).qualifiedName()))
                .map(row -> row.stream()
                        .map(cell -> TextReport.printable(cell.replaceAll("\\s+", " ")))
                        .toList())
                .toList();
        var lines = Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
        for (int column = 0; column < titles.size(); column++) {
            var cells = new ArrayList<>(List.of(titles.get(column)));
            for (List<String> row : rows) {
                cells.add(row.get(column));
            }
            if (cells.stream().skip(1).anyMatch(cell -> !cell.isEmpty())) {
                int width = cells.stream().mapToInt(String::length).max().orElseThrow();
                for (int line = 0; line < cells.size(); line++) {
                    // A dash keeps the columns apart for awk.
                    String cell = cells.get(line).isEmpty() ? "-" : cells.get(line);
                    lines.get(line).append(cell).append(" ".repeat(width - cell.length() + 2));
                }
            }
        }
        return rows.isEmpty()
                ? ""
                : lines.stream()
                        .map(line -> line.toString().stripTrailing() + "\n")
                        .collect(joining());
    }

    private Stream<List<String>> rows(JsonNode object, String name) {
        return switch (this) {
            case STATUS -> Stream.of(status(object, name));
            case HISTORY -> Json.items(object.at("/status/history")).map(entry -> history(entry, name));
            case RESOURCES -> new ApplicationState(object).resources().map(resource -> resource(resource, name));
        };
    }

    private static List<String> status(JsonNode object, String name) {
        String kind = Json.text(object, "/kind");
        boolean application = kind.equals(ArgoCdCrds.APPLICATION);
        var state = new ApplicationState(object);
        return List.of(
                kind,
                name,
                GetFilter.projectOf(object),
                application ? state.sync() : "",
                application ? state.health() : Json.text(object, "/status/health/status"),
                Revisions.shortened(state.revisions()),
                Json.text(object, "/status/operationState/phase"),
                application ? policy(state) : "",
                application ? destination(object.at("/spec/destination")) : "",
                Json.text(object, "/status/connectionState/status"),
                OwnershipRecord.ownerOf(object).orElse(""),
                Json.items(object.at("/status/conditions"))
                        // An ApplicationSet also lists conditions that do not hold, and those that say that all is
                        // well.
                        .filter(condition -> application
                                || (Json.text(condition, "/type").equals("ErrorOccurred")
                                        && Json.text(condition, "/status").equals("True")))
                        .map(condition -> Json.text(condition, "/type"))
                        .distinct()
                        .collect(joining(",")));
    }

    private static String policy(ApplicationState state) {
        return state.prunesAutomatically() ? "Auto-Prune" : state.automated() ? "Auto" : "Manual";
    }

    private static String destination(JsonNode destination) {
        String server = Json.text(destination, "/server");
        String cluster = server.equals(ServerInfo.IN_CLUSTER)
                ? "in-cluster"
                : server.isEmpty() ? Json.text(destination, "/name") : server;
        String namespace = Json.text(destination, "/namespace");
        return namespace.isEmpty() ? cluster : cluster + "/" + namespace;
    }

    private static List<String> history(JsonNode entry, String name) {
        return List.of(
                name,
                Long.toString(new HistoryEntry(entry).id()),
                Json.text(entry, "/deployedAt"),
                Revisions.shortened(ApplicationState.revisions(entry)),
                Revisions.shortened(ApplicationState.sources(entry).stream()
                        .map(source -> source.path("targetRevision").asText("HEAD"))
                        .toList()),
                new HistoryEntry(entry).automated() ? "auto-sync" : Json.text(entry, "/initiatedBy/username"));
    }

    private static List<String> resource(JsonNode resource, String name) {
        return List.of(
                name,
                ResourceId.of(resource).toString(),
                resource.path("hook").asBoolean() ? "Hook" : Json.text(resource, "/status"),
                Json.text(resource, "/health/status"),
                ApiError.tidy(Json.text(resource, "/health/message")));
    }
}
