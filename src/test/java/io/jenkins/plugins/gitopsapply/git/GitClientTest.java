package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("concurrent")
class GitClientTest {
    private final SshRepository repository = new SshRepository();
    private final GitClient git = Clients.of(repository);

    @Test
    void makesARootCommitInAnEmptyRepositoryAndNoneWhenNothingChanges() {
        String revision = Clients.write(git, "clusters/ünï/a.yaml", "a");

        assertThat(git.push(
                        git.fetch("main"), Clients.edit("clusters/ünï/a.yaml", "a"), Clients.AUTHOR, Clients.REMEDY))
                .isEqualTo(new PushResult(revision, Optional.empty()));
        assertThat(repository.git("log", "--format=%H %an <%ae> %s", "main"))
                .startsWith(revision + " Flux <> Write")
                .hasLineCount(1);
        repository.git("fsck", "--strict");
    }

    @Test
    void startsAMissingBranchFromTheDefaultOne() {
        repository.git("symbolic-ref", "HEAD", "refs/heads/master");
        String master = repository.commit("master", Map.of("README", "hello"));

        Snapshot missing = git.fetchOrStart("main", "main");
        git.push(missing, Clients.edit("a", "a"), Clients.AUTHOR, Clients.REMEDY);

        assertThat(missing.source()).contains("master");
        assertThat(repository.git("rev-parse", "main^", "master").lines()).containsOnly(master);
    }

    @Test
    void leavesOtherFilesAsTheyAre() {
        repository.commit("main", Map.of("a.b", "1", "a/x", "2", "a-b", "3", "gone/only", "4"));
        repository.commit("main", Map.of("z", "5"));

        Snapshot head = git.fetchOrStart("main", "main");
        git.push(
                head,
                any -> CommitContent.ofTexts(Map.of("a/y", "6", "gone/only", ""), "Edit"),
                Clients.AUTHOR,
                Clients.REMEDY);

        assertThat(repository.files("main")).containsExactly("a-b", "a.b", "a/x", "a/y", "z");
        assertThat(repository.git("rev-list", "main")).hasLineCount(3);
        repository.git("fsck", "--strict");
        assertThatThrownBy(() -> head.read("z/file")).hasMessageContaining("z is a file");
    }

    @Test
    void redoesALostRaceOnTheNewHead() {
        repository.commit("main", Map.of("first", "1"));
        Snapshot planned = git.fetchOrStart("main", "main");
        String theirs = repository.commit("main", Map.of("theirs", "2"));

        git.push(planned, Clients.edit("ours", "3"), Clients.AUTHOR, Clients.REMEDY);

        assertThat(repository.files("main")).containsExactly("first", "ours", "theirs");
        assertThat(repository.git("rev-parse", "main^").strip()).isEqualTo(theirs);
    }

    @Test
    void redoesARaceThatOnlyTheHostNotices() {
        String base = repository.commit("main", Map.of("first", "1"));
        String theirs = repository.commit("main", Map.of("theirs", "2"));
        repository.git("update-ref", "refs/heads/main", base);
        repository.preReceiveHook("rm \"$0\"; env -u GIT_QUARANTINE_PATH git update-ref refs/heads/main " + theirs);

        Clients.write(git, "ours", "3");

        assertThat(repository.files("main")).containsExactly("first", "ours", "theirs");
    }

    @Test
    void computesTheEditAgainFromEachNewHead() {
        repository.commit("main", Map.of("list", "first"));
        Snapshot planned = git.fetch("main");
        repository.commit("main", Map.of("list", "first,theirs"));

        PushResult result = git.push(
                planned,
                head -> CommitContent.ofTexts(
                        Map.of("list", new String(head.read("list").orElseThrow(), UTF_8) + ",own"), "Add"),
                Clients.AUTHOR,
                Clients.REMEDY);

        assertThat(repository.file("list")).isEqualTo("first,theirs,own");
        assertThat(result.ownCommit()).contains(repository.head());
    }

    @Test
    void doesNotClaimTheCommitOfAWriterWhoMadeTheSameChange() {
        repository.commit("main", Map.of("a", "1"));
        Snapshot planned = git.fetch("main");
        String theirs = repository.commit("main", Map.of("a", "2"));

        assertThat(git.push(planned, Clients.edit("a", "2"), Clients.AUTHOR, Clients.REMEDY))
                .isEqualTo(new PushResult(theirs, Optional.empty()));
        assertThat(repository.head()).isEqualTo(theirs);
    }

    @Test
    void createsNoBranchUnlessTheCallerChoseThat() {
        repository.commit("main", Map.of("a", "1"));
        repository.git("branch", "release", "main");
        Snapshot planned = git.fetchOrStart("release", "main");
        repository.git("branch", "-D", "release");
        String refs = repository.refs();

        assertThatThrownBy(() -> git.fetch("mian")).hasMessageContaining("has no branch mian");
        assertThatThrownBy(() -> git.push(planned, Clients.edit("a", "2"), Clients.AUTHOR, Clients.REMEDY))
                .hasMessageContaining("has no branch release");
        assertThat(repository.refs()).isEqualTo(refs);
    }

    @Test
    void keepsFileModesAndReplacesNoLinkOrFolder() {
        repository.commitWith(
                "mkdir bin; echo 1 | tee bin/run bin/other; chmod +x bin/*; ln -s bin/run link; touch empty");

        Clients.write(git, "bin/run", "2");
        Clients.write(git, "empty", "");

        assertThat(repository
                        .git("ls-tree", "-r", "main")
                        .replaceAll(" blob \\w+\\t", " ")
                        .lines())
                .containsExactly("100755 bin/other", "100755 bin/run", "120000 link");
        assertThatThrownBy(() -> Clients.write(git, "link", "3")).hasMessageContaining("link is a symbolic link");
        assertThatThrownBy(() -> Clients.write(git, "bin", "3")).hasMessageContaining("bin is a folder");
    }

    @Test
    void writesBytesAndModesAndTurnsFilesIntoFoldersAndBack() {
        repository.commitWith("mkdir folder; echo 1 | tee folder/a file run; chmod +x run; ln -s run link");
        Snapshot before = git.fetch("main");
        byte[] binary = {0, -1, 13, 10};
        var files = Map.of(
                "folder/a",
                FileContent.DELETED,
                "folder",
                FileContent.of(binary, true),
                "file",
                FileContent.DELETED,
                "file/empty",
                FileContent.keepingMode(""),
                "run",
                FileContent.of("1\n".getBytes(UTF_8), false),
                "link",
                FileContent.DELETED);

        git.push(before, head -> new CommitContent(files, "Edit"), Clients.AUTHOR, Clients.REMEDY);

        assertThat(repository
                        .git("ls-tree", "-r", "--format=%(objectmode) %(objectsize) %(path)", "main")
                        .lines())
                .containsExactly("100644 0 file/empty", "100755 4 folder", "100644 2 run");
        repository.git("fsck", "--strict");
        Snapshot after = git.fetch("main");
        assertThat(new CommitContent(files, "").isIn(after)).isTrue();
        assertThat(after.walk("file")).containsExactly("file/empty");
        assertThat(before.changedPaths(after)).containsExactlyInAnyOrderElementsOf(files.keySet());
        assertThatThrownBy(() -> Clients.write(git, "a/../.git/config", "1"))
                .hasMessageContaining("not a path that Git can store");
    }

    @Test
    void readsHistoryAfterAShallowFetchOnTheSameConnection() {
        repository.git("config", "uploadpack.allowFilter", "true");
        String first = repository.commit("main", Map.of("a", "1"));
        String second = repository.commit("main", Map.of("a", "2"));

        assertThat(git.fetch("main").read("a")).hasValue("2".getBytes(UTF_8));
        assertThat(git.history("main").log(second).map(LoggedCommit::id)).containsExactly(second, first);
        assertThat(git.history("main").at(first).read("a")).hasValue("1".getBytes(UTF_8));
    }

    @Test
    void saysWhatARevisionNames() {
        repository.git("symbolic-ref", "HEAD", "refs/heads/trunk");
        String commit = repository.commit("trunk", Map.of("a", "1"));
        repository.git("tag", "v1", commit);
        repository.git("branch", "1234567", commit);

        assertThat(Stream.of("", "HEAD", "refs/heads/trunk", "1234567", "v1", commit, commit.substring(0, 8), "trun")
                        .map(git::branchOf)
                        .map(found -> found.kind() + " " + found.name()))
                .containsExactly(
                        "BRANCH trunk",
                        "BRANCH trunk",
                        "BRANCH trunk",
                        "BRANCH 1234567",
                        "TAG v1",
                        "COMMIT " + commit,
                        "COMMIT " + commit.substring(0, 8),
                        "MISSING trun");
    }

    @Test
    void pushesAChangeAgainThatAForcedPushHasRemoved() {
        String base = repository.commit("main", Map.of("a", "1"));
        Clients.write(git, "a", "2");
        repository.git("update-ref", "refs/heads/main", base);

        assertThat(Clients.write(Clients.of(repository), "a", "2")).isEqualTo(repository.head());
    }

    @Test
    void failsAtOnceWithTheMessageOfAHook() throws IOException {
        repository.preReceiveHook("echo tried >>attempts; echo 'Ticket number missing' >&2; exit 1");

        assertThatThrownBy(() -> Clients.write(git, "a", "a"))
                .hasMessageContainingAll("rejected the push to main", "Ticket number missing", Clients.REMEDY);
        assertThat(Files.readAllLines(repository.folder().resolve("attempts"))).hasSize(1);
    }

    @Test
    void signsSoThatGitVerifiesTheCommit(@TempDir Path home) throws IOException {
        Map<String, String> environment = Map.of("GNUPGHOME", home.toString());
        String id = Program.run(environment, "", List.of("bash", "-ec", """
                trap 'gpgconf --kill gpg-agent' EXIT
                echo s2k-count 65536 >"$GNUPGHOME/gpg-agent.conf"
                gpg() { command gpg -q --batch --pinentry-mode loopback --passphrase sesame "$@"; }
                gpg --quick-generate-key other@example.com ed25519 sign
                gpg --quick-generate-key flux@example.com rsa2048 cert
                id=$(gpg --list-keys --with-colons flux@example.com | awk -F: '/^fpr/ {print $10}')
                gpg --quick-add-key "$id" ed25519 sign
                gpg --export-secret-keys >"$GNUPGHOME/ring"; printf %s "${id: -16}"
                """)).succeeded();
        byte[] ring = Files.readAllBytes(home.resolve("ring"));

        git.push(
                git.fetchOrStart("main", "main"),
                Clients.edit("a", "a"),
                new CommitAuthor("Flux", "flux@example.com", CommitAuthor.SigningKey.of(ring, "sesame", id)),
                Clients.REMEDY);

        Program verified = Program.run(
                environment, "", List.of("git", "--git-dir", repository.folder().toString(), "verify-commit", "main"));
        verified.succeeded();
        assertThat(verified.errors()).contains("Good signature from \"flux@example.com\"");
        assertThatThrownBy(new CommitAuthor("Flux", "", CommitAuthor.SigningKey.of(ring, "wrong", id))::check)
                .hasMessageContaining("passphrase");
        assertThatThrownBy(
                        new CommitAuthor("Flux", "", CommitAuthor.SigningKey.of(ring, "sesame", "0123456789ABCDEF"))
                                ::check)
                .hasMessageContaining(id);
    }
}
