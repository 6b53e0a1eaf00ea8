package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.util.Base64;
import java.util.List;

/** What the stored plans make. Digests cover names, so these are the same in every run, and must be removed between runs. */
final class StoredPlanObjects {
    private static final String PREFIX = "promised-";

    private StoredPlanObjects() {}

    static void removeFromArgoCd() {
        for (String plural : List.of("applicationsets", "applications", "appprojects")) {
            for (String name : names(Cluster.get(plural, "argocd", ""))) {
                String object = plural + "/" + name;
                // Either may find that the deletion of a set has removed it already.
                Program.run(
                        "", "kubectl", "patch", object, "--type=merge", "-p", "{\"metadata\":{\"finalizers\":null}}");
                Program.run("", "kubectl", "delete", object, "--ignore-not-found")
                        .succeeded();
            }
        }
        for (String namespace : names(Cluster.get("namespaces", "", ""))) {
            Cluster.delete("configmaps", namespace, "");
        }
        Program.run("", "kubectl", "delete", "cronjobs", "--all", "-n", "promised-kustomize")
                .succeeded();
        Json.items(Cluster.get("secrets", "argocd", "").path("items"))
                .filter(secret -> address(secret).matches("\\w+://(127.0.0.1|localhost):14\\d{3}(/.*)?"))
                .forEach(secret -> Cluster.delete("secrets", "argocd", Json.text(secret, "/metadata/name")));
    }

    /** Leaves the namespaces terminating, unless asked to wait. */
    static void removeFlux(boolean await) {
        FluxCluster.kubectl(
                "",
                "delete",
                "namespaces,clusterroles,clusterrolebindings",
                "--selector=app.kubernetes.io/instance in (promised-flux, promised-neighbour)",
                "--wait=" + await);
    }

    static void emptyFluxRepository() {
        gitea("DELETE", "repos/" + GiteaRepository.USER + "/promised-flux", "{}");
        gitea("POST", "user/repos", "{\"name\": \"promised-flux\", \"private\": true, \"default_branch\": \"main\"}");
    }

    private static void gitea(String method, String path, String body) {
        Program.run(
                        "",
                        "curl",
                        "-sS",
                        "--noproxy",
                        "*",
                        "--cacert",
                        Lab.setting("CA"),
                        "-H",
                        "Authorization: token " + GiteaRepository.token(),
                        "-X",
                        method,
                        "--json",
                        body,
                        Lab.setting("GITEA") + "/api/v1/" + path)
                .succeeded();
    }

    private static List<String> names(JsonNode list) {
        return Json.items(list.path("items"))
                .map(item -> Json.text(item, "/metadata/name"))
                .filter(name -> name.startsWith(PREFIX))
                .toList();
    }

    private static String address(JsonNode secret) {
        String encoded = Json.text(secret, "/data/url") + Json.text(secret, "/data/server");
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }
}
