package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is asked of a host, and how much it sends. */
@Tag("concurrent")
class PartialFetchTest {
    private static final String FETCH = "POST upload-pack";

    private final SshRepository repository = new SshRepository();

    private void allowFilters() {
        repository.git("config", "uploadpack.allowFilter", "true");
        repository.git("config", "uploadpack.allowAnySHA1InWant", "true");
    }

    private static String text(Snapshot snapshot, String path) {
        return new String(snapshot.read(path).orElseThrow(), UTF_8);
    }

    @Test
    void readsASmallRepositoryAtOnceAndSharesItOnlyWithTheSameCredential() throws IOException {
        allowFilters();
        repository.commit("main", Map.of("base/a", "1", "prod/b", "2", "c", "3"));
        try (var host = new GitHttpHost(repository, 2)) {
            GitClient git = host.client("one");
            Snapshot head = git.fetch(git.branchOf("HEAD"));
            assertThat(head.walk("")).map(path -> text(head, path)).containsExactly("1", "3", "2");
            assertThat(host.takeRequests()).containsExactly("GET upload-pack", FETCH, FETCH, FETCH);

            host.client("one").push(head, Clients.edit("prod/b", "4"), Clients.AUTHOR, Clients.REMEDY);
            assertThat(host.takeRequests()).containsExactly("GET receive-pack", "POST receive-pack");

            assertThat(text(host.client("one").fetch("main"), "prod/b")).isEqualTo("4");
            assertThat(host.takeRequests()).containsOnlyOnce(FETCH);

            assertThat(text(host.client("another").fetch("main"), "prod/b")).isEqualTo("4");
            assertThat(host.takeRequests()).hasSize(4);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void fetchesOnlyWhatIsReadAndThenOnlyWhatHasChanged(int version) throws IOException {
        allowFilters();
        repository.commitWith(
                "mkdir -p web data; echo 1 >web/a; head -c 400000 /dev/urandom >web/large; head -c 2000000 /dev/urandom | split -b 2000 - data/");
        try (var host = new GitHttpHost(repository, version)) {
            GitClient git = host.client("one");
            Snapshot head = git.fetch("main");
            assertThat(text(head, "web/a")).isEqualTo("1\n");
            assertThat(host.takeBytesSent()).isLessThan(40_000);

            repository.commit("main", Map.of("web/b", "2"));
            String commit = git.push(head, Clients.edit("web/a", "3"), Clients.AUTHOR, Clients.REMEDY)
                    .head();
            String later = repository.commit("main", Map.of("web/a", "4"));
            assertThat(git.history("main").compare(later, commit, List.of("web/a", "web/b")))
                    .isEqualTo(new BranchHistory.Relation(RevisionMatch.CONTAINS, List.of("web/a")));
            assertThat(host.takeBytesSent()).isLessThan(10_000);

            host.takeRequests();
            List<String> files = head.walk("data");
            head.prefetch(files);
            assertThat(files.parallelStream())
                    .hasSize(1000)
                    .allMatch(path -> head.read(path).orElseThrow().length == 2000);
            assertThat(host.takeRequests()).containsExactly(FETCH);
            assertThat(head.read("web/large").orElseThrow()).hasSize(400_000);
            repository.git("fsck", "--strict");
        }
    }

    @ParameterizedTest(name = "version {0}, filters: {1}")
    @CsvSource({"0, none", "2, none", "0, all", "2, all", "2, blob:none"})
    void readsLongHistoryFromEveryKindOfHost(int version, String filters) throws IOException {
        if (!filters.equals("none")) {
            allowFilters();
            repository.git("config", "uploadpackfilter.allow", String.valueOf(filters.equals("all")));
            repository.git("config", "uploadpackfilter.blob:none.allow", "true");
        }
        repository.commitWith("""
                for i in $(seq 80); do
                  printf 'commit refs/heads/main\\ncommitter T <t@example.com> %d +0000\\ndata 0\\nM 644 inline d/n\\ndata 2\\n%02d\\n' $i $i
                done | git fast-import --quiet; git reset -q --hard; touch last""");
        List<String> commits = repository.git("rev-list", "main").lines().toList();
        try (var host = new GitHttpHost(repository, version)) {
            GitClient git = host.client("one");
            assertThat(text(git.fetch("main"), "d/n")).isEqualTo("80");
            BranchHistory history = git.history("main");

            assertThat(text(history.at(commits.get(70)), "d/n")).isEqualTo("11");
            assertThat(history.log().map(LoggedCommit::id)).containsExactlyElementsOf(commits);
            assertThat(text(history.at(commits.get(80)), "d/n")).isEqualTo("01");
            assertThat(host.client("another").history("main").compare(commits.get(1), commits.get(60), List.of("d/n")))
                    .isEqualTo(new BranchHistory.Relation(RevisionMatch.CONTAINS, List.of("d/n")));
            assertThatThrownBy(() -> history.at("f".repeat(40)).read("d/n"))
                    .hasMessageContaining("does not have the commit ffff");
        }
    }

    @Test
    void twentyWritersInOneJvmQueueAndFetchOnce() throws IOException {
        allowFilters();
        repository.commit("main", Map.of("first", "1"));
        try (var host = new GitHttpHost(repository, 2)) {
            Snapshot planned = host.client("one").fetch("main");
            host.takeRequests();

            writeAtOnce(i ->
                    host.client("one").push(planned, Clients.edit("file" + i, "1"), Clients.AUTHOR, Clients.REMEDY));

            assertThat(host.takeRequests()).hasSize(40).doesNotContain(FETCH);
        }
    }

    /** Each writer has another address, so that they race as those of different JVMs do. */
    @Test
    void twentyWritersWhoShareNothingAllLandOnce() {
        allowFilters();
        repository.commit("main", Map.of("first", "1"));

        writeAtOnce(i -> {
            try (var host = new GitHttpHost(repository, 2)) {
                GitClient git = Clients.of(host.url(), null);
                return git.push(git.fetch("main"), Clients.edit("file" + i, "1"), Clients.AUTHOR, Clients.REMEDY);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void writeAtOnce(IntFunction<PushResult> writer) {
        List<CompletableFuture<PushResult>> writers = IntStream.range(0, 20)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> writer.apply(i), Threads.workers()))
                .toList();
        List<String> commits = writers.stream()
                .map(result -> result.join().ownCommit().orElseThrow())
                .toList();

        assertThat(repository.git("rev-list", "--min-parents=1", "main").lines())
                .containsExactlyInAnyOrderElementsOf(commits);
        assertThat(repository.files("main")).hasSize(21);
    }

    @Test
    void isStoppedByTheSizeLimitOnlyOnAHostThatCannotFilter() throws IOException {
        repository.git("config", "core.compression", "0");
        repository.git("config", "core.bigFileThreshold", "1m");
        repository.commitWith("git config core.compression 0; head -c 65M /dev/zero >large");
        try (var host = new GitHttpHost(repository, 2)) {
            assertThatThrownBy(() -> host.client("one").fetch("main"))
                    .hasMessageContainingAll("cannot filter", "64 MiB");
        }
        assertThatThrownBy(() -> Clients.of(repository).fetch("main"))
                .hasMessageContainingAll("cannot filter", "64 MiB");

        allowFilters();

        assertThat(Clients.write(Clients.of(repository), "a", "1")).isEqualTo(repository.head());
    }
}
