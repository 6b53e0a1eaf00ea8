package io.jenkins.plugins.gitopsapply.lab;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A repository behind the lab's OpenSSH. It starts empty, and tests reach it through the file system. */
public final class SshRepository {
    private static final String COMMIT = """
            branch=$1; shift; cd "$(mktemp -d -p "$HOME")"; git init -q
            if git fetch -q "$0" "$branch" 2>/dev/null; then git checkout -q FETCH_HEAD; fi
            while (($#)); do mkdir -p "$(dirname "$1")"; printf %s "$2" >"$1"; shift 2; done
            git add --all; git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m Change
            git push -q "$0" "HEAD:refs/heads/$branch"; git rev-parse HEAD
            """;

    private final Path folder = Path.of(Lab.setting("DIR"), "openssh", Lab.unique("fleet") + ".git");

    public SshRepository() {
        Program.run("", "git", "init", "--quiet", "--bare", "--initial-branch=main", folder.toString())
                .succeeded();
    }

    /** A private key that may read and write every repository. */
    public static String key() {
        return Lab.read("openssh/deploy");
    }

    /** A new key pair, made with these options of ssh-keygen, that the server accepts. Returns the private key. */
    public static String newKey(String options) {
        String file = "openssh/" + Lab.unique("key");
        Program.run(
                        "",
                        "bash",
                        "-ec",
                        "cd \"$0\"; ssh-keygen -q " + options + " -f $1; cat $1.pub >>openssh/authorized_keys",
                        Lab.setting("DIR"),
                        file)
                .succeeded();
        return Lab.read(file);
    }

    public static String knownHosts() {
        return Lab.read("openssh/known_hosts");
    }

    public String url() {
        return Lab.setting("SSH") + folder;
    }

    public Path folder() {
        return folder;
    }

    /** Commits files as someone else, and returns the commit. */
    public String commit(String branch, Map<String, String> files) {
        var command = new ArrayList<>(List.of("bash", "-ec", COMMIT, folder.toString(), branch));
        files.forEach((path, text) -> command.addAll(List.of(path, text)));
        return Program.run(Map.of(), "", command).succeeded().strip();
    }

    /** Edits a file on the main branch with sed, for one that is too long to be an argument. */
    public void commitEdit(String path, String sedScript) {
        commitWith("sed -i \"$2\" \"$1\"", path, sedScript);
    }

    /** Commits to the main branch what a shell script does in a clone. */
    public void commitWith(String script, String... arguments) {
        var command = new ArrayList<>(List.of("bash", "-ec", """
                cd "$(mktemp -d -p "$HOME")"; git clone -q "$0" .; %s
                git add --all; git -c user.name=test -c user.email=test@example.com commit -qm Change
                git push -q origin HEAD:main
                """.formatted(script), folder.toString()));
        command.addAll(List.of(arguments));
        Program.run(Map.of(), "", command).succeeded();
    }

    public void preReceiveHook(String script) {
        Program.run("#!/bin/sh\n" + script, "install", "-m", "755", "/dev/stdin", folder + "/hooks/pre-receive")
                .succeeded();
    }

    /** Every branch and its commit; empty for an empty repository. */
    public String refs() {
        return git("for-each-ref");
    }

    public String head() {
        return git("rev-parse", "main").strip();
    }

    public String file(String path) {
        return git("show", "main:" + path);
    }

    /** What the real kustomize builds from a folder of the main branch. */
    public String kustomize(String path) {
        String script = "cd \"$(mktemp -d -p \"$HOME\")\"; git clone -q \"$0\" .; kustomize build \"$1\"";
        return Program.run("", "bash", "-ec", script, folder.toString(), path).succeeded();
    }

    public List<String> files(String branch) {
        return git("ls-tree", "-r", "--name-only", branch).lines().toList();
    }

    public String git(String... arguments) {
        List<String> command = Stream.concat(Stream.of("git", "--git-dir", folder.toString()), Stream.of(arguments))
                .toList();
        return Program.run(Map.of(), "", command).succeeded();
    }
}
