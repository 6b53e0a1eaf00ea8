package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.write.ObjectStore;
import java.util.function.Consumer;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Deletes an Application or a set only while it is the one that the plan saw. */
@Restricted(NoExternalUse.class)
public final class GuardedDeletion {
    private GuardedDeletion() {}

    /**
     * Only Kubernetes can make a deletion depend on what was read. Through the API server, a watch tells afterwards.
     *
     * @param consequences throws unless deleting a fresh read of it does what the plan showed
     */
    public static void delete(
            DeclaredObject declared,
            JsonNode observed,
            ObjectStore store,
            ApiRoute request,
            Consumer<JsonNode> consequences) {
        ArgoCdClient client = declared.planning().client();
        var recheck = new PreconditionCheck(declared, observed);
        client.context().retry().run(() -> {
            // The watch of an object that is gone never begins.
            if (store.read().isMissingNode()) {
                return;
            }
            try (VersionWatch watch = store.watch()) {
                JsonNode fresh = store.read();
                if (fresh.isMissingNode()) {
                    return;
                }
                recheck.beforeDeletion(fresh);
                consequences.accept(fresh);
                try {
                    client.delete("delete " + declared.subject(), client.onlyIfUnchanged(request, fresh));
                } catch (ApiError e) {
                    // Its parent's deletion may have come first.
                    if (!e.notFound()) {
                        throw e;
                    }
                    return;
                }
                watch.atDeletion().flatMap(recheck::change).ifPresent(reason -> {
                    throw new Failure(
                            declared.subject() + " was deleted, but someone else changed it just before that: " + reason
                                    + ".",
                            "Apply it again to restore it. Argo CD's API has no conditional deletion; core mode has.");
                });
            }
        });
    }
}
