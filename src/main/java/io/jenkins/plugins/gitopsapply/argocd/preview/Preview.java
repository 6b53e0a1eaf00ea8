package io.jenkins.plugins.gitopsapply.argocd.preview;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Refresh;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Redaction;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds to an Application's change what a sync would then do to its resources, or why that cannot be shown.
 *
 * @param id where the application will be
 * @param live a missing node for one that is to be created
 * @param spec the one that it will have
 * @param prune whether the sync that was asked for prunes
 */
public record Preview(Change change, ApplicationId id, JsonNode live, JsonNode spec, boolean prune) {
    /**
     * The changes, in order.
     *
     * @param byCopy whether temporary applications may be made for what cannot be rendered without a write
     */
    public static List<Change> of(List<Preview> previews, boolean byCopy, Client client) {
        Secrets secrets = client.context().secrets();
        // A chart may put a secret value anywhere, so these are masked under any name.
        previews.forEach(preview ->
                Stream.of(preview.live, preview.spec).forEach(tree -> Redaction.of(tree, secrets, Set.of())));
        try (var copies = new Copies(client)) {
            if (byCopy) {
                copies.adoptExpired();
            }
            return Parallel.map(
                    previews, preview -> preview.make(byCopy ? Optional.of(copies) : Optional.empty(), client));
        }
    }

    private Change make(Optional<Copies> copies, Client client) {
        Secrets secrets = client.context().secrets();
        try {
            Rendering rendering = render(copies, client);
            boolean prunes = prune || new ApplicationState(Json.object().set("spec", spec)).prunesAutomatically();
            Secrets strict = secrets.includingSuspects();
            List<Change> resources = rendering.resources().stream()
                    .filter(Rendered::differs)
                    .sorted(Comparator.comparing(resource -> resource.id().toString()))
                    .map(resource -> resource.change(strict, prunes))
                    .toList();
            return change.withPreview(resources)
                    .withNotes(List.of(summary(resources.size())))
                    .withNotes(rendering.caveats());
        } catch (Deadline.TimedOut | Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            Explanation why = e.explanation().map(secrets::mask);
            return change.withNotes(List.of("No preview: " + why.cause().replaceFirst("\\.?$", ". ") + why.remedy()));
        }
    }

    private static String summary(int changes) {
        return "Preview: a sync would change "
                + (changes == 0 ? "no resource." : changes == 1 ? "1 resource." : changes + " resources.");
    }

    private Rendering render(Optional<Copies> copies, Client client) {
        if (live.isMissingNode()) {
            return byCopy(copies, "Argo CD cannot render an application that does not exist yet");
        }
        var liveId = new ApplicationId(
                id.subject(), id.namespace(), live.at("/spec/project").asText(id.project()));
        List<JsonNode> before = ApplicationState.sources(live.path("spec"));
        List<JsonNode> after = ApplicationState.sources(spec);
        boolean otherSettings =
                !ApplicationState.withoutRevisions(before).equals(ApplicationState.withoutRevisions(after))
                        || !Meaning.withoutZeros(live.at("/spec/destination"))
                                .equals(Meaning.withoutZeros(spec.path("destination")));
        List<Integer> moved = otherSettings
                ? List.of()
                : IntStream.range(0, after.size())
                        .filter(i -> !before.get(i).equals(after.get(i)))
                        .boxed()
                        .toList();
        if (otherSettings || moved.size() > 1 || (copies.isPresent() && !moved.isEmpty())) {
            return byCopy(
                            copies,
                            "Argo CD can render another revision of one source, but not this change, until it is saved")
                    .replacing(Rendered.managedBy(liveId, client, text -> text));
        }
        Rendering.requireCompared(Refresh.patiently(liveId, client));
        List<Rendered> current = Rendered.managedBy(liveId, client, text -> text);
        return moved.isEmpty()
                ? new Rendering(current, List.of())
                : new OtherRevision(liveId, live, client)
                        .render(moved.get(0), Json.text(after.get(moved.get(0)), "/targetRevision"), current);
    }

    private Rendering byCopy(Optional<Copies> copies, String why) {
        if (spec.has("sourceHydrator")) {
            throw new Failure(why, "A temporary copy cannot help, since its hydrator would push commits.");
        }
        return new Rendering(
                copies.orElseThrow(() -> new Failure(
                                why, "A temporary copy can show it (previewByCopy: true, or --preview-by-copy)."))
                        .render(id, spec),
                List.of());
    }
}
