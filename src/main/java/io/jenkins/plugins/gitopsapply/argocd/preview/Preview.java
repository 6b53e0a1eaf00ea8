package io.jenkins.plugins.gitopsapply.argocd.preview;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Adds to an Application's change what a sync would then do to its resources, or why that cannot be shown.
 *
 * @param id where the application will be
 * @param live a missing node for one that is to be created
 * @param spec the one that it will have
 * @param prune whether the sync that was asked for prunes
 * @param secretPaths the leaves of the spec that secret variables went into
 */
@Restricted(NoExternalUse.class)
public record Preview(
        Change change,
        ApplicationId id,
        JsonNode live,
        JsonNode spec,
        boolean prune,
        SyncOptions options,
        Set<String> secretPaths) {
    /**
     * One for each, in order.
     *
     * @param byCopy whether temporary applications may be made for what cannot be rendered without a write
     */
    static List<Shown> of(List<Preview> previews, boolean byCopy, ArgoCdClient client) {
        Secrets secrets = client.context().secrets();
        // A chart may put a secret value anywhere, so these are masked under any name.
        previews.forEach(preview ->
                Stream.of(preview.live, preview.spec).forEach(tree -> Redaction.of(tree, secrets, Set.of())));
        try (var copies = new CopyRenderer(client)) {
            if (byCopy) {
                copies.includeExpired();
            }
            return Parallel.map(
                    previews, preview -> preview.make(byCopy ? Optional.of(copies) : Optional.empty(), client));
        }
    }

    private Shown make(Optional<CopyRenderer> copies, ArgoCdClient client) {
        Secrets secrets = client.context().secrets();
        try {
            RenderedApplication rendering = render(copies, client);
            boolean prunes = prune || new ApplicationState(Json.object().set("spec", spec)).prunesAutomatically();
            List<Change> resources = changes(rendering.resources(), prunes, options, secrets);
            long changes = resources.stream()
                    .filter(resource -> resource.action() != Change.Action.NONE)
                    .count();
            return new Shown(
                    change.withPreview(resources)
                            .withNotes(List.of(summary(changes)))
                            .withNotes(rendering.caveats()),
                    rendering.commits());
        } catch (Deadline.TimedOut | Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            Explanation why = e.explanation().map(secrets::mask);
            // Only a copy finds the mistakes in a new source's Helm templates or plain YAML.
            if (copies.isPresent() && ApplicationConditions.isAboutContent(why.cause())) {
                client.context().log().warn("Argo CD cannot render " + id.subject() + ": " + why.cause());
            }
            return new Shown(
                    change.withNotes(List.of("No preview: " + why.cause().replaceFirst("\\.?$", ". ") + why.remedy())),
                    List.of());
        }
    }

    private static String summary(long changes) {
        return "Preview: a sync would change "
                + (changes == 0 ? "no resource." : changes == 1 ? "1 resource." : changes + " resources.");
    }

    private RenderedApplication render(Optional<CopyRenderer> copies, ArgoCdClient client) {
        if (live.isMissingNode()) {
            return byCopy(copies, "Argo CD cannot render an application that does not exist yet");
        }
        ApplicationId liveId = liveId();
        List<Integer> moved = moved();
        if (hasOtherSettings() || moved.size() > 1 || (copies.isPresent() && !moved.isEmpty())) {
            return byCopy(
                            copies,
                            "Argo CD can render another revision of one source, but not this change, until it is saved")
                    .replacing(RenderedResource.managedBy(liveId, client, text -> text));
        }
        RenderedApplication.requireCompared(ApplicationRefresh.upToDateWithRetries(liveId, client));
        List<RenderedResource> current = RenderedResource.managedBy(liveId, client, text -> text);
        return moved.isEmpty()
                ? new RenderedApplication(current, List.of(), List.of())
                : new RevisionRenderer(liveId, live, client)
                        .render(moved.get(0), targetRevision(moved.get(0)), current);
    }

    ApplicationId liveId() {
        return new ApplicationId(
                id.subject(), id.namespace(), live.at("/spec/project").asText(id.project()));
    }

    /** Whether more than targetRevisions change of what its resources are rendered from. */
    private boolean hasOtherSettings() {
        return !ApplicationState.withoutRevisions(ApplicationState.sources(live.path("spec")))
                        .equals(ApplicationState.withoutRevisions(ApplicationState.sources(spec)))
                || !SpecNormalizer.withoutZeros(live.at("/spec/destination"))
                        .equals(SpecNormalizer.withoutZeros(spec.path("destination")))
                || !SpecNormalizer.withoutZeros(live.at("/spec/sourceHydrator"))
                        .equals(SpecNormalizer.withoutZeros(spec.path("sourceHydrator")));
    }

    /** The positions of the sources whose targetRevision is all that changes. */
    List<Integer> moved() {
        List<JsonNode> before = ApplicationState.sources(live.path("spec"));
        List<JsonNode> after = ApplicationState.sources(spec);
        return hasOtherSettings()
                ? List.of()
                : IntStream.range(0, after.size())
                        .filter(i -> !before.get(i).equals(after.get(i)))
                        .boxed()
                        .toList();
    }

    String targetRevision(int position) {
        return Json.text(ApplicationState.sources(spec).get(position), "/targetRevision");
    }

    private RenderedApplication byCopy(Optional<CopyRenderer> copies, String why) {
        if (spec.has("sourceHydrator")) {
            throw new Failure(why, "A temporary copy cannot help, since its hydrator would push commits.");
        }
        return copies.orElseThrow(() ->
                        new Failure(why, "To preview it with a temporary copy, use " + argument("previewByCopy") + "."))
                .render(id, spec);
    }

    /** @param commits those that were rendered, where that is known */
    record Shown(Change change, List<String> commits) {}

    /** What a sync would do to an application's resources by the controller's last comparison. It asks for no refresh. */
    public static List<Change> ofLastComparison(
            ApplicationId id, JsonNode application, boolean prune, ServerInfo server, ArgoCdClient client) {
        Redaction.of(application, client.context().secrets(), Set.of());
        SyncOptions options = SyncOptions.of(application, SyncParameters.PLAIN, server);
        return changes(
                RenderedResource.managedBy(id, client, text -> text),
                prune,
                options,
                client.context().secrets());
    }

    private static List<Change> changes(
            List<RenderedResource> resources, boolean prunes, SyncOptions options, Secrets secrets) {
        Secrets strict = secrets.includingSuspects();
        return resources.stream()
                .filter(RenderedResource::differs)
                .sorted(Comparator.comparing(resource -> resource.id().toString()))
                .map(resource -> resource.change(strict, prunes, options))
                .toList();
    }
}
