package io.jenkins.plugins.gitopsapply.argocd.preview;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Renders any spec through a temporary Application that is never synced. Closing deletes all that were made. */
@Restricted(NoExternalUse.class)
public final class CopyRenderer implements AutoCloseable {
    /** Its value is the time, in epoch seconds, after which a copy can only be left over from a killed run. */
    private static final String EXPIRY = "gitops-apply.jenkins.io/preview-until";

    /** An application's name must fit a label's value. */
    private static final int LONGEST_STEM = 40;

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(10);

    private final ArgoCdClient client;
    private final Queue<ApplicationId> made = new ConcurrentLinkedQueue<>();

    public CopyRenderer(ArgoCdClient client) {
        this.client = client;
    }

    /** Marks the copies that killed runs have left, to be deleted along with this run's. */
    public void includeExpired() {
        ApiRoute expired = ApiRoute.to("applications")
                .with("selector", EXPIRY + "<" + Instant.now().getEpochSecond());
        Json.items(client.get("list leftover previews", expired).path("items"))
                .map(copy -> id(
                        Json.text(copy, "/metadata/name"),
                        Json.text(copy, "/metadata/namespace"),
                        Json.text(copy, "/spec/project")))
                .filter(copy -> client.may(
                        "delete",
                        "applications",
                        copy.project() + "/" + copy.subject().name()))
                .forEach(made::add);
    }

    RenderedApplication render(ApplicationId original, JsonNode spec) {
        ComparedCopy copy = compared(original, spec);
        return new RenderedApplication(
                RenderedResource.managedBy(copy.id(), client, copy::renamed),
                List.of(),
                copy.state().revisions());
    }

    /** The manifests, hooks included, that the original would have with this spec, which need not have been checked. */
    public List<JsonNode> manifests(ApplicationId original, JsonNode spec) {
        ComparedCopy copy = compared(original, withOnlyInputs(spec));
        return RenderedManifests.of(copy.id(), client).all().stream()
                .map(manifest -> Json.parse(copy.renamed(Json.write(manifest))))
                .toList();
    }

    /** Argo CD reads a key in any letter case, so removing {@code automated} would not keep such a copy from syncing. */
    static JsonNode withOnlyInputs(JsonNode spec) {
        ObjectNode inputs = Json.object();
        Stream.of("project", "source", "sources", "destination")
                .filter(spec::has)
                .forEach(key -> inputs.set(key, spec.get(key)));
        return inputs;
    }

    private record ComparedCopy(ApplicationId id, ApplicationState state, String originalName) {
        String renamed(String text) {
            return text.replace(id.subject().name(), originalName);
        }
    }

    private ComparedCopy compared(ApplicationId original, JsonNode spec) {
        String name = original.subject().name();
        String stem = name.substring(0, Math.min(name.length(), LONGEST_STEM)).replaceFirst("[-.]+$", "");
        String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        ApplicationId copy = id(stem + "-preview-" + suffix, original.namespace(), original.project());
        ObjectNode manual = spec.deepCopy();
        if (manual.path("syncPolicy") instanceof ObjectNode policy) {
            policy.remove("automated");
        }
        create(copy, manual);
        ApplicationState state = ApplicationRefresh.upToDateWithRetries(copy, client);
        if (nameReleases(manual, state.application().path("status"), name)) {
            ApiRoute route = copy.route().below("spec").with("validate", false);
            client.context().retry().run(() -> client.send("update " + copy.subject(), "PUT", route, manual));
            state = ApplicationRefresh.upToDateWithRetries(copy, client);
        }
        RenderedApplication.requireCompared(state);
        return new ComparedCopy(copy, state, name);
    }

    private static ApplicationId id(String name, String namespace, String project) {
        return new ApplicationId(new Subject(ArgoCdCrds.APPLICATION, name, null), namespace, project);
    }

    private void create(ApplicationId copy, JsonNode spec) {
        ObjectNode object = manifest(copy, spec, client.context().deadline().remaining());
        ApiRoute route = ApiRoute.to("applications").with("validate", false);
        made.add(copy);
        try {
            client.context().retry().run(() -> client.send("create a temporary copy", "POST", route, object));
        } catch (ApiError e) {
            made.remove(copy);
            throw e;
        }
        client.context().log().event("Created " + copy.subject() + " for the preview; it is never synced.");
    }

    /** None of the original's metadata: a finalizer would delete real resources, and a label could trigger a real sync. */
    private static ObjectNode manifest(ApplicationId copy, JsonNode spec, Duration life) {
        ObjectNode object = Json.object().set("spec", spec);
        object.putObject("metadata")
                .put("name", copy.subject().name())
                .put("namespace", copy.namespace())
                .putObject("labels")
                .put(
                        EXPIRY,
                        Long.toString(Instant.now().plus(life).plus(CLOCK_SKEW).getEpochSecond()));
        return object;
    }

    /** Helm would name the release after the copy. Only the controller knows which sources are charts. */
    private static boolean nameReleases(JsonNode spec, JsonNode status, String name) {
        List<ObjectNode> sources = ApplicationState.writtenSources(spec);
        boolean changed = false;
        for (int i = 0; i < sources.size(); i++) {
            JsonNode type = spec.path("sources").isEmpty()
                    ? status.path("sourceType")
                    : status.path("sourceTypes").path(i);
            boolean chart = type.asText().equals("Helm")
                    || sources.get(i).has("helm")
                    || sources.get(i).has("chart");
            if (chart && Json.text(sources.get(i), "/helm/releaseName").isEmpty()) {
                sources.get(i).withObjectProperty("helm").put("releaseName", name);
                changed = true;
            }
        }
        return changed;
    }

    /** It runs after the deadline and after an abort too, with a short deadline of its own. */
    @Override
    public void close() {
        boolean late = Thread.currentThread().isInterrupted()
                || client.context().deadline().remaining().compareTo(RunDriver.CLEANUP_TIME) < 0;
        ArgoCdClient cleaner = late ? client.within(RunDriver.CLEANUP_TIME) : client;
        List<String> left =
                Threads.despiteInterrupt(() -> Parallel.map(List.copyOf(made), copy -> remove(copy, cleaner))).stream()
                        .flatMap(Optional::stream)
                        .toList();
        if (!left.isEmpty()) {
            String remedy = "Destroy them with " + argument("cascade") + " set to false, or let a later run with "
                    + argument("previewByCopy") + " delete them.";
            var failure = new Failure("Temporary applications of the preview were not deleted.", left, remedy);
            // It is printed as well, since a failure that is already on its way would hide it.
            client.context().log().event(failure.explanation().text());
            throw failure;
        }
    }

    /** Returns why it is still there, if it is. */
    private static Optional<String> remove(ApplicationId copy, ArgoCdClient client) {
        try {
            client.context().retry().run(() -> {
                JsonNode live = client.findOnce("read " + copy.subject(), copy.route());
                if (!live.isMissingNode()) {
                    ObjectNode harmless = manifest(copy, emptied(live.path("spec")), Duration.ZERO);
                    client.send("empty " + copy.subject(), "PUT", copy.route().with("validate", false), harmless);
                    client.delete("delete " + copy.subject(), copy.route().with("cascade", false));
                }
            });
            return Optional.empty();
        } catch (Failure e) {
            boolean gone = e instanceof ApiError error && error.notFound();
            return gone
                    ? Optional.empty()
                    : Optional.of(copy.subject() + ": " + e.explanation().cause());
        }
    }

    /** A spec that renders nothing. Argo CD runs an application's delete hooks even if it was never synced. */
    private static JsonNode emptied(JsonNode spec) {
        ObjectNode empty = spec.deepCopy();
        for (ObjectNode source : ApplicationState.writtenSources(empty)) {
            source.remove(List.of("helm", "kustomize", "plugin"));
            source.putObject("directory").put("exclude", "*");
        }
        return empty;
    }
}
