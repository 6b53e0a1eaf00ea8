package io.jenkins.plugins.gitopsapply.argocd.token;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.List;
import java.util.stream.Stream;

/** Projects with roles for tests of tokens, and a way to read those tokens without the plugin. */
public final class Roles {
    private Roles() {}

    public static String newProject(String... roles) {
        String name = Lab.unique("tokens");
        String list = Stream.of(roles).map(role -> "{name: " + role + "}").collect(joining(", "));
        ManifestRun.asAdmin(
                "POST",
                "projects",
                Json.object()
                        .set("project", Cluster.tree(Manifests.project(name, "roles: [" + list + "]")))
                        .toString());
        return name;
    }

    /** Issues a token as someone else would. */
    public static String issue(String project, String role) {
        return Json.text(
                ManifestRun.asAdmin(
                        "POST",
                        "projects/" + project + "/roles/" + role + "/token",
                        "{\"id\":\"" + Lab.unique("id") + "\"}"),
                "/token");
    }

    public static List<String> ids(String project, String role) {
        return Json.items(Cluster.project(project).at("/status/jwtTokensByRole/" + role + "/items"))
                .map(token -> Json.text(token, "/id"))
                .toList();
    }

    public static boolean works(String token) {
        return ManifestRun.call(token, "GET", "session/userinfo", null)
                .json()
                .path("loggedIn")
                .asBoolean();
    }

    /** The server checks tokens against a cache, which may take a moment. */
    public static void awaitRefusal(String token) {
        Lab.await("the token still works", () -> !works(token));
    }
}
