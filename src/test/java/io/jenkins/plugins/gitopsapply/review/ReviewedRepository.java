package io.jenkins.plugins.gitopsapply.review;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A config repository in the lab's Gitea, with the branches and pull requests of someone who proposes changes. */
public final class ReviewedRepository {
    /** In place of a file's text: the target of a symbolic link follows. */
    static final String LINK = "-> ";

    private static final String COMMIT = """
            branch=$1; shift; cd "$(mktemp -d -p "$HOME")"; git clone -q "$0" .; git checkout -q "$branch" -- 2>/dev/null || git checkout -qb "$branch"
            while (($#)); do
              rm -rf "$1"; mkdir -p "$(dirname "$1")"
              case $2 in "") ;; "-> "*) ln -s "${2:3}" "$1" ;; *) printf %s "$2" >"$1" ;; esac; shift 2
            done
            git add --all; git -c user.name=Someone -c user.email=someone@example.com commit -q --allow-empty -m Change
            git push -q origin "HEAD:$REF"; git rev-parse HEAD
            """;

    private final ConfigRepository config;

    public ReviewedRepository(ConfigRepository config) {
        this.config = config;
        config.gitea().runHooks();
    }

    public String url() {
        return config.url();
    }

    /** Commits files, of which an empty one is deleted. A new branch starts at main. */
    public String commit(String branch, Map<String, String> files) {
        return commit(url(), branch, files);
    }

    private static String commit(String url, String branch, Map<String, String> files) {
        String commit = push(url, branch, "refs/heads/" + branch, files);
        // Gitea learns of a push in the background, and opens no pull request before.
        Lab.await(
                "Gitea never listed the branch",
                () -> read(url, "branches").toString().contains(commit));
        return commit;
    }

    private static String push(String url, String branch, String ref, Map<String, String> files) {
        String withLogin = url.replace("://", "://" + GiteaRepository.USER + ":" + GiteaRepository.token() + "@");
        var command = new ArrayList<>(List.of("bash", "-ec", COMMIT, withLogin, branch));
        files.forEach((path, text) -> command.addAll(List.of(path, text)));
        return Program.run(Map.of("GIT_SSL_CAINFO", Lab.setting("CA"), "REF", ref), "", command)
                .succeeded()
                .strip();
    }

    /** Opens a pull request by a push to refs/for, which makes no branch. */
    int openWithoutBranch(Map<String, String> files) {
        push(url(), "topic", "refs/for/main/topic", files);
        return Json.items(read("pulls"))
                .mapToInt(request -> request.path("number").asInt())
                .max()
                .orElseThrow();
    }

    /** Returns the number of the pull request. */
    public int open(String branch) {
        return config.gitea()
                .api("POST", "pulls", "{title: Change the shop, base: main, head: '" + branch + "'}")
                .path("number")
                .asInt();
    }

    /** Commits to a new fork, and opens a pull request from there. */
    public int openFromFork(Map<String, String> files) {
        String organisation = Lab.unique("outsider");
        gitea("orgs", "--json", "{\"username\": \"" + organisation + "\"}");
        commit(
                Json.text(config.gitea().api("POST", "forks", "{organization: " + organisation + "}"), "/clone_url"),
                "patch",
                files);
        return open(organisation + ":patch");
    }

    /** Adds a commit to a pull request's branch, and waits until Gitea shows it there. */
    public void update(int number, String branch, Map<String, String> files) {
        String commit = commit(branch, files);
        Lab.await("Gitea never showed the push", () -> head(number).equals(commit));
    }

    public String head(int number) {
        return Json.text(read("pulls/" + number), "/head/sha");
    }

    public String page(int number) {
        return Json.text(read("pulls/" + number), "/html_url");
    }

    public List<String> comments(int number) {
        return read("issues/" + number + "/comments").findValuesAsText("body");
    }

    /** The latest status of each name on a pull request's head. */
    public List<JsonNode> statuses(int number) {
        return Json.items(read("commits/" + head(number) + "/status").path("statuses"))
                .toList();
    }

    /** Markdown as the host shows it in a comment. */
    String asHtml(String markdown) {
        return gitea(
                "markdown",
                "--json",
                Json.write(Map.of("Text", markdown, "Mode", "comment", "Context", url().replaceFirst("\\.git$", ""))));
    }

    private JsonNode read(String path) {
        return read(url(), path);
    }

    private static JsonNode read(String url, String path) {
        return Json.parse(gitea("repos" + URI.create(url).getPath().replaceFirst("\\.git$", "/") + path));
    }

    private static String gitea(String path, String... options) {
        var command = new ArrayList<>(List.of(
                "curl",
                "-sSf",
                "--noproxy",
                "*",
                "--cacert",
                Lab.setting("CA"),
                "-u",
                GiteaRepository.USER + ":" + GiteaRepository.token(),
                Lab.setting("GITEA") + "/api/v1/" + path));
        command.addAll(List.of(options));
        return Program.run(Map.of(), "", command).succeeded();
    }

    /** The inside of a source that reads a folder of main. */
    public String source(String path) {
        return "repoURL: '%s', path: '%s', targetRevision: main".formatted(url(), path);
    }

    /** @param sources its source or sources, as the inside of a flow mapping */
    public static String application(String name, String metadata, String sources) {
        return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd, %s}, spec: {project: default, %s, %s}}"
                .formatted(name, metadata, Manifests.destination("default"), sources);
    }

    /** Creates an Application that is never synced, and returns its name. */
    public static String register(String stem, String sources) {
        String name = Lab.unique(stem);
        Cluster.create("applications", "argocd", application(name, "", sources));
        return name;
    }
}
