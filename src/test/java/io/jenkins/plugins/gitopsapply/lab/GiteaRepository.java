package io.jenkins.plugins.gitopsapply.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A private repository in the lab's Gitea, which starts empty. */
public final class GiteaRepository {
    public static final String USER = "ops";

    private final String name = Lab.unique("fleet");
    private boolean hooksSkipped;

    public GiteaRepository() {
        call("POST", "user/repos", "{name: " + name + ", private: true, default_branch: main}");
    }

    public static String token() {
        return Lab.setting("GITEA_TOKEN");
    }

    /** A new token with a scope such as {@code read:repository}. */
    public static String newToken(String scope) {
        String answer = Program.run(
                        Json.write(Map.of("name", Lab.unique("token"), "scopes", List.of(scope))),
                        "curl",
                        "-sSf",
                        "--noproxy",
                        "*",
                        "--cacert",
                        Lab.setting("CA"),
                        "-u",
                        USER + ":" + Lab.setting("GITEA_PASSWORD"),
                        "--json",
                        "@-",
                        Lab.setting("GITEA") + "/api/v1/users/" + USER + "/tokens")
                .succeeded();
        return Json.text(Json.parse(answer), "/sha1");
    }

    public static String knownHosts() {
        return "[localhost]:" + URI.create(Lab.setting("GITEA_SSH")).getPort() + " " + Lab.read("gitea/host-key.pub");
    }

    public String url() {
        return Lab.setting("GITEA") + "/" + USER + "/" + name + ".git";
    }

    public String sshUrl() {
        return Lab.setting("GITEA_SSH") + "/" + USER + "/" + name + ".git";
    }

    public void addDeployKey(String publicKey, boolean readOnly) {
        api(
                "POST",
                "keys",
                "{title: " + Lab.unique("key") + ", key: '" + publicKey + "', read_only: " + readOnly + "}");
    }

    /** Gitea learns of a push in the background. Until then, it answers 404 for the pull requests of an empty repository. */
    public void awaitFirstPush() {
        Lab.await("Gitea never saw the first push", () -> !get("").path("empty").asBoolean());
    }

    /** Looks at the repository on Gitea's disk. */
    public String git(String... arguments) {
        String folder = Lab.setting("DIR") + "/gitea/data/gitea-repositories/" + USER + "/" + name + ".git";
        return Program.run(
                        Map.of(),
                        "",
                        Stream.concat(Stream.of("git", "--git-dir", folder), Stream.of(arguments))
                                .toList())
                .succeeded()
                .strip();
    }

    /**
     * Each push starts Gitea's program three times, for its hooks. A test of neither protection nor the API needs none of
     * them, so they stay off until {@link #runHooks} or the next call to the API.
     */
    public synchronized void skipHooks() {
        git("config", "core.hooksPath", "/dev/null");
        hooksSkipped = true;
    }

    public synchronized void runHooks() {
        if (hooksSkipped) {
            git("config", "--unset", "core.hooksPath");
            hooksSkipped = false;
        }
    }

    /** A call to this repository's API, with a body given as YAML. */
    public JsonNode api(String method, String path, String yaml) {
        runHooks();
        return call(method, "repos/" + USER + "/" + name + "/" + path, yaml);
    }

    public JsonNode get(String path) {
        HttpReply reply = Cluster.send(
                Lab.setting("GITEA"),
                token(),
                "GET",
                "api/v1/repos/" + USER + "/" + name + (path.isEmpty() ? "" : "/" + path),
                null);
        assertThat(reply.successful()).as(reply.text()).isTrue();
        return reply.json();
    }

    private static JsonNode call(String method, String path, String yaml) {
        HttpReply reply = Cluster.send(
                Lab.setting("GITEA"),
                token(),
                method,
                "api/v1/" + path,
                Http.body("application/json", Cluster.tree(yaml).toString()));
        assertThat(reply.successful()).as(reply.text()).isTrue();
        return reply.json();
    }
}
