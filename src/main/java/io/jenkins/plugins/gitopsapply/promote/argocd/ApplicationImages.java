package io.jenkins.plugins.gitopsapply.promote.argocd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PinnedImages;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads the images that an Application's live resources name. Its own list of images is only that of its Pods. */
@Restricted(NoExternalUse.class)
public final class ApplicationImages {
    private static final List<String> HOOK_ANNOTATIONS = List.of("argocd.argoproj.io/hook", "helm.sh/hook");

    private ApplicationImages() {}

    private static LiveImages of(ApplicationId id, ArgoCdClient client) {
        return imagesIn(resources(id, client), "/liveState");
    }

    /**
     * A digest that the rendered manifests lack is an admission webhook's, which follows the tag. The rendered images count
     * too, since just after a sync Argo CD still lists the live objects from before it.
     */
    static PromotionTarget.EarlierImages earlier(ApplicationId id, ApplicationState state, ArgoCdClient client) {
        JsonNode resources = resources(id, client);
        LiveImages workloads = imagesIn(resources, "/liveState");
        List<ImageReference> rendered = imagesIn(resources, "/targetState").running();
        return new PromotionTarget.EarlierImages(
                withHooks(workloads, state, client).running(),
                PinnedImages.of(Stream.concat(workloads.running().stream(), rendered.stream())
                        .distinct()
                        .filter(live -> rendered.stream().anyMatch(live::isRunAs))));
    }

    private static JsonNode resources(ApplicationId id, ArgoCdClient client) {
        return client.getOnce(
                        "read the resources of " + id.subject(), id.route().below("managed-resources"))
                .path("items");
    }

    private static LiveImages imagesIn(JsonNode resources, String state) {
        return new LiveImages(Json.items(resources)
                .map(item -> Json.parse(Json.text(item, state)))
                .filter(JsonNode::isObject)
                .<JsonNode>map(object -> object.<ObjectNode>deepCopy().without(List.of("metadata", "status")))
                .toList());
    }

    /**
     * Those of its workloads, and those that only its hooks have, such as a migration's. The last sync's result does not tell
     * the latter: that sync may have failed and been reverted, or have been a self-heal, which runs no hooks.
     */
    static List<ImageReference> running(ApplicationId id, ApplicationState state, ArgoCdClient client) {
        LiveImages workloads = client.context().retry().call(() -> of(id, client));
        Stream<JsonNode> hooks = RenderedManifests.at(id, state.application(), state.released(), client).all().stream()
                .filter(object -> HOOK_ANNOTATIONS.stream().anyMatch(object.at("/metadata/annotations")::has))
                .map(hook -> Json.tree(hook.path("spec").findValues("image")));
        return workloads.withHooks(hooks).running();
    }

    /** A hook is not among the live resources, but the result of the sync that ran it has its images. Core mode has only that. */
    public static LiveImages withHooks(ApplicationId id, ApplicationState state, ArgoCdClient client) {
        return withHooks(client.core() ? new LiveImages(List.of()) : of(id, client), state, client);
    }

    private static LiveImages withHooks(LiveImages workloads, ApplicationState state, ArgoCdClient client) {
        Stream<JsonNode> synced = Json.items(state.application().at("/status/operationState/syncResult/resources"))
                .filter(resource -> client.core() || resource.has("hookType"))
                .map(resource -> resource.path("images"));
        return workloads.withHooks(synced);
    }
}
