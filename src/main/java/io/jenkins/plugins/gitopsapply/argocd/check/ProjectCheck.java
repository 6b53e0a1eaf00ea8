package io.jenkins.plugins.gitopsapply.argocd.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The rules for an AppProject's spec, which Argo CD would report one at a time and without a line. */
@Restricted(NoExternalUse.class)
public record ProjectCheck(Document document, Problems problems) {
    private static final Pattern ROLE_NAME = Pattern.compile("[a-zA-Z0-9]([-\\w]*[a-zA-Z0-9])?");
    private static final Pattern GROUP = Pattern.compile("\"[^\"\\t\\r\\n]+\"|[^\\s\",]([^\",\\t\\r\\n]*[^\\s\",])?");
    private static final int LONGEST_WINDOW_DESCRIPTION = 255;

    public void check() {
        var duplicates = new DuplicateCheck(document, problems);
        duplicates.check("/spec/sourceRepos", JsonNode::asText);
        duplicates.check("/spec/sourceNamespaces", JsonNode::asText);
        duplicates.check("/spec/destinations", ProjectCheck::destination);
        duplicates.check("/spec/destinationServiceAccounts", ProjectCheck::destination);
        duplicates.check("/spec/roles", role -> role.path("name").asText());
        duplicates.check(
                "/spec/syncWindows",
                window -> SpecNormalizer.withoutZeros(Json.sorted(window)).toString());
        each("/spec/sourceRepos", this::checkPattern);
        each(
                "/spec/destinations",
                destination -> Stream.of("/server", "/name", "/namespace")
                        .forEach(field -> checkPattern(destination + field)));
        each("/spec/syncWindows", this::checkWindow);
        each("/spec/roles", role -> {
            checkRole(role);
            duplicates.check(role + "/policies", policy -> policy.asText().replace(" ", ""));
            duplicates.check(role + "/groups", JsonNode::asText);
        });
    }

    private static String destination(JsonNode destination) {
        String server = destination.path("server").asText();
        return (server.isEmpty() ? destination.path("name").asText() : server) + " "
                + destination.path("namespace").asText();
    }

    private void checkPattern(String pointer) {
        require(
                !text(pointer).equals("!*"),
                pointer,
                "is \"!*\", which Argo CD refuses. To allow nothing, leave the entry out.");
    }

    private void checkRole(String role) {
        String name = text(role + "/name");
        require(
                ROLE_NAME.matcher(name).matches(),
                role + "/name",
                "is not a valid role name. Use letters and digits, with \"-\" or \"_\" only between them.");
        each(
                role + "/policies",
                policy -> PolicyLine.problem(text(policy), document.name(), name)
                        .ifPresent(problem -> require(false, policy, problem)));
        each(
                role + "/groups",
                group -> require(
                        GROUP.matcher(text(group)).matches(),
                        group,
                        "is not a valid group. Remove spaces at its ends, and put a name with a comma in double quotes."));
    }

    private void checkWindow(String window) {
        JsonNode fields = document.tree().at(window);
        String zone = text(window + "/timeZone");
        require(
                text(window + "/kind").matches("allow|deny"),
                window + "/kind",
                "must be allow or deny. Write one of them.");
        require(
                CronSchedule.isValid(text(window + "/schedule")),
                window + "/schedule",
                "is not a five-field cron schedule. Write it like \"0 22 * * MON-FRI\".");
        require(
                Durations.parse(text(window + "/duration")).isPresent(),
                window + "/duration",
                "is not a duration. Write it like 30m or 24h.");
        require(
                zone.matches("|UTC|EST|MST|HST") || ZoneId.getAvailableZoneIds().contains(zone),
                window + "/timeZone",
                "is not a time zone, and Argo CD would use UTC. Write it like Europe/Berlin.");
        require(
                Stream.of("applications", "namespaces", "clusters")
                        .anyMatch(list -> !fields.path(list).isEmpty()),
                window,
                "applies to nothing. Add applications, namespaces or clusters.");
        require(
                text(window + "/description").getBytes(UTF_8).length <= LONGEST_WINDOW_DESCRIPTION,
                window + "/description",
                "is over " + LONGEST_WINDOW_DESCRIPTION + " bytes. Shorten it.");
    }

    private void each(String list, Consumer<String> check) {
        IntStream.range(0, document.tree().at(list).size()).forEach(i -> check.accept(list + "/" + i));
    }

    private String text(String pointer) {
        return Json.text(document.tree(), pointer);
    }

    private void require(boolean holds, String pointer, String message) {
        if (!holds) {
            problems.addAbout(document, pointer, message);
        }
    }
}
