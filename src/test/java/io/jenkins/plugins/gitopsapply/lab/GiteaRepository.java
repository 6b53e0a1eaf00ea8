package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A private repository in the lab's Gitea, which starts empty. */
public final class GiteaRepository {
    public static final String USER = "ops";

    private static final String PUSH = """
            cd "$(mktemp -d -p "$HOME")"; git clone -q "$0" . 2>/dev/null; git checkout -q -B main
            while (($#)); do mkdir -p "$(dirname "$1")"; printf %s "$2" >"$1"; shift 2; done
            git add --all; git -c user.name=Someone -c user.email=someone@example.com commit -qm Change
            until git push -q origin main; do git -c user.name=x -c user.email=x@example.com pull -q --rebase origin main; done; git rev-parse HEAD
            """;

    /** The import fails if a push has moved the branch meanwhile. */
    private static final String IMPORT = """
            changes=$(cat; echo get-mark :1)
            for attempt in 1 2 3 4 5; do
              parent=$(git for-each-ref --format='from %(objectname)' refs/heads/main)
              commit=$(printf '%s\\n' 'commit refs/heads/main' 'mark :1' 'committer Someone <someone@example.com> now' 'data 7' Change \\
                ${parent:+"$parent"} "$changes" | git fast-import --quiet --date-format=now) && exec echo "$commit"
            done; exit 1
            """;

    private final String name = Lab.unique("fleet");
    private volatile boolean hooksSkipped;

    public GiteaRepository() {
        call("POST", "user/repos", "{name: " + name + ", private: true, default_branch: main}");
        // This hook only keeps pushes out of refs/pull, and costs a start of Gitea's program for each push.
        try {
            Files.delete(Path.of(folder(), "hooks", "update"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        runHooks();
        Lab.await("Gitea never saw the first push", () -> !get("").path("empty").asBoolean());
    }

    /** Looks at the repository on Gitea's disk. */
    public String git(String... arguments) {
        return Program.run(
                        Map.of(),
                        "",
                        Stream.concat(Stream.of("git", "--git-dir", folder()), Stream.of(arguments))
                                .toList())
                .succeeded()
                .strip();
    }

    private String folder() {
        return Lab.setting("DIR") + "/gitea/data/gitea-repositories/" + USER + "/" + name + ".git";
    }

    /** Commits to {@code main} as someone else, and returns the commit. Without hooks, it needs no clone and no push. */
    public String commit(Map<String, String> files) {
        if (!hooksSkipped) {
            var command = new ArrayList<>(
                    List.of("bash", "-ec", PUSH, url().replace("://", "://" + USER + ":" + token() + "@")));
            files.forEach((path, text) -> command.addAll(List.of(path, text)));
            return Program.run(Map.of("GIT_SSL_CAINFO", Lab.setting("CA")), "", command)
                    .succeeded()
                    .strip();
        }
        var changes = new StringBuilder();
        files.forEach((path, text) ->
                changes.append("M 644 inline %s\ndata %s\n%s\n".formatted(path, text.getBytes(UTF_8).length, text)));
        return Program.run(Map.of("GIT_DIR", folder()), changes.toString(), List.of("bash", "-ec", IMPORT))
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

    /** Also tells Gitea of the commits that it has missed, as its hook would have. */
    public synchronized void runHooks() {
        if (hooksSkipped) {
            Program.run(
                            Map.of(
                                    "SSH_ORIGINAL_COMMAND",
                                    "gitea-internal",
                                    "GITEA_REPO_USER_NAME",
                                    USER,
                                    "GITEA_REPO_NAME",
                                    name,
                                    "GITEA_PUSHER_ID",
                                    "1",
                                    "GITEA_PUSHER_NAME",
                                    USER),
                            "0".repeat(40) + " " + git("rev-parse", "main") + " refs/heads/main\n",
                            List.of("bash", "-ec", "cd \"$0\"; hooks/post-receive.d/gitea", folder()))
                    .succeeded();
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
