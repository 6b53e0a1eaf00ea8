package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The rules for an Application's spec. */
@Restricted(NoExternalUse.class)
public record ApplicationCheck(Document document, Problems problems) {
    private static final Set<String> SYNC_OPTIONS = Set.of(
            "ApplyOutOfSyncOnly",
            "ClientSideApplyMigration",
            "CreateNamespace",
            "Delete",
            "FailOnSharedResource",
            "Force",
            "Prune",
            "PruneLast",
            "PrunePropagationPolicy",
            "Replace",
            "RespectIgnoreDifferences",
            "ServerSideApply",
            "SkipDryRunOnMissingResource",
            "Validate");

    public void check() {
        checkDestination();
        checkSources();
        checkSyncOptions();
        for (String pointer :
                List.of("/spec/syncPolicy/retry/backoff/duration", "/spec/syncPolicy/retry/backoff/maxDuration")) {
            if (!text(pointer).chars().allMatch(Character::isDigit)
                    && Durations.parse(text(pointer)).isEmpty()) {
                problem(pointer, "is not a duration. Write it like 5s or 3m.");
            }
        }
    }

    private void checkDestination() {
        if (text("/spec/destination/server").isBlank()
                == text("/spec/destination/name").isBlank()) {
            problem(
                    "/spec/destination",
                    "needs either server or name, and not both. For Argo CD's own cluster, write name: in-cluster.");
        }
        new MetadataCheck(document, problems).checkNamespace("/spec/destination/namespace");
    }

    private void checkSources() {
        JsonNode spec = document.tree().path("spec");
        int several = spec.path("sources").size();
        if (spec.has("source") && several > 0) {
            problem("/spec/source", "would be ignored, because spec.sources is there too. Move it into that list.");
        } else if (spec.has("source")) {
            checkSource("/spec/source", false);
        } else if (several == 0 && !spec.has("sourceHydrator")) {
            problem("/spec", "has no source. Add spec.source or spec.sources.");
        }
        IntStream.range(0, several).forEach(i -> checkSource("/spec/sources/" + i, true));
        new DuplicateCheck(document, problems)
                .check("/spec/sources", source -> source.path("name").asText());
    }

    private void checkSource(String source, boolean oneOfSeveral) {
        if (text(source + "/repoURL").isBlank()) {
            problem(source + "/repoURL", "is blank. Set it to the repository's URL.");
        }
        if (text(source + "/path").isEmpty() && text(source + "/chart").isEmpty() && !oneOfSeveral) {
            problem(source, "needs a path or a chart. For the repository's root, write path: \".\".");
        }
        if (!text(source + "/chart").isEmpty()
                && text(source + "/targetRevision").isBlank()) {
            problem(source + "/targetRevision", "is blank, but a chart needs one. Set it to the chart's version.");
        }
        List<String> tools = Stream.of("helm", "kustomize", "directory", "plugin")
                .filter(document.tree().at(source)::has)
                .toList();
        if (tools.size() > 1) {
            problem(
                    source,
                    "has settings for " + String.join(" and ", tools) + ", but a source uses one tool. Keep one.");
        }
    }

    private void checkSyncOptions() {
        JsonNode options = document.tree().at("/spec/syncPolicy/syncOptions");
        for (int i = 0; i < options.size(); i++) {
            String pointer = "/spec/syncPolicy/syncOptions/" + i;
            syncOptionProblem(text(pointer)).ifPresent(message -> problem(pointer, message));
        }
    }

    /** Argo CD accepts any text as a sync option. Newer servers may know more, so only likely typing errors are refused. */
    public static Optional<String> syncOptionProblem(String option) {
        String name = option.replaceFirst("=.*", "");
        if (!option.matches("\\w+=\\S+")) {
            return Optional.of("is not a sync option. Write it like CreateNamespace=true.");
        }
        return NameSuggestions.nearest(name, SYNC_OPTIONS)
                .filter(nearest -> !SYNC_OPTIONS.contains(name))
                .map(nearest ->
                        "names the unknown option " + name + ". " + NameSuggestions.suggest(name, SYNC_OPTIONS));
    }

    private String text(String pointer) {
        return Json.text(document.tree(), pointer);
    }

    private void problem(String pointer, String message) {
        problems.addAbout(document, pointer, message);
    }
}
