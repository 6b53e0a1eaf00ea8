package io.jenkins.plugins.gitopsapply.cli.permissions;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A local account of the lab's Argo CD. It has keys of its own in the ConfigMaps, and so changes nothing for others. */
final class Account implements AutoCloseable {
    private final String name = Lab.unique("limited");
    private final String token;

    Account() {
        set("configmaps", "argocd-cm", "accounts." + name, "apiKey");
        var issued = new AtomicReference<>("");
        Lab.await("the account " + name + " got no token", () -> {
            HttpReply reply = ManifestRun.call(Lab.setting("CI_TOKEN"), "POST", "account/" + name + "/token", "{}");
            issued.set(Json.text(reply.json(), "/token"));
            return reply.successful();
        });
        token = String.valueOf(issued.get());
    }

    String token() {
        return token;
    }

    /** @param policies each such as {@code applications, get, shop/*} */
    void allowOnly(List<String> policies) {
        // No command uses extensions, so this line only shows when Argo CD has loaded the others.
        String marker = Lab.unique("loaded");
        set(
                "configmaps",
                "argocd-rbac-cm",
                "policy." + name + ".csv",
                Stream.concat(policies.stream(), Stream.of("extensions, invoke, " + marker))
                        .map(policy -> "p, " + name + ", " + policy + ", allow\n")
                        .collect(joining()));
        Lab.await(
                "the policy was not loaded",
                () -> Json.text(
                                ManifestRun.call(token, "GET", "account/can-i/extensions/invoke/" + marker, null)
                                        .json(),
                                "/value")
                        .equals("yes"));
    }

    static void set(String plural, String object, String key, @Nullable String value) {
        Cluster.patch(plural, "argocd", object, "{\"data\": " + Json.object().put(key, value) + "}");
    }

    @Override
    public void close() {
        set("configmaps", "argocd-rbac-cm", "policy." + name + ".csv", null);
        set("configmaps", "argocd-cm", "accounts." + name, null);
        set("secrets", "argocd-secret", "accounts." + name + ".tokens", null);
    }
}
