package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.argocd.write.Store;
import java.util.function.Consumer;

/** Deletes an Application or a set only while it is the one that the plan saw. */
final class GuardedDeletion {
    private GuardedDeletion() {}

    /**
     * Only Kubernetes can make a deletion depend on what was read. Through the API server, a watch tells afterwards.
     *
     * @param consequences throws unless deleting a fresh read of it does what the plan showed
     */
    static void delete(
            Declared declared, JsonNode observed, Store store, Route request, Consumer<JsonNode> consequences) {
        Client client = declared.planning().client();
        var recheck = new Recheck(declared, observed);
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
                            declared.subject() + " was deleted, but another writer came just before that: " + reason
                                    + ".",
                            "Have it applied again. Argo CD's API cannot make a deletion depend on what was read; core mode can.");
                });
            }
        });
    }
}
