package io.jenkins.plugins.gitopsapply.git;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class BranchHistoryTest {
    private final SshRepository repository = new SshRepository();

    private BranchHistory.Relation compare(String revision, String commit) {
        var remote = new GitRemote(
                repository.url(),
                Clients.key(SshRepository.key(), ""),
                Clients.trust(SshRepository.knownHosts(), false),
                null);
        return Clients.of(remote).history("main").compare(revision, commit, List.of("a", "b"));
    }

    @Test
    void takesNoCommitOfAnotherBranchForALaterOne() {
        String commit = repository.commit("main", Map.of("a", "1"));
        repository.git("branch", "other", commit);
        String other = repository.commit("other", Map.of("c", "1"));
        Clients.of(repository).fetch("other");

        assertThat(compare(other, commit).match()).isEqualTo(RevisionMatch.UNRELATED);
    }

    @Test
    void logsMergedCommitsAndReadsTrailers() {
        repository.commit("main", Map.of("a", "1"));
        repository.commitWith("""
                git() { command git -c user.name=Ann -c user.email=a@example.com "$@"; }
                git checkout -qb side; git commit -q --allow-empty -m Side -m 'Build: 7'
                git checkout -q main; git merge -q --no-ff -m Merge side; touch b""");

        List<LoggedCommit> log = Clients.of(repository).history("main").log().toList();

        assertThat(log)
                .map(LoggedCommit::id)
                .containsExactlyInAnyOrderElementsOf(
                        repository.git("rev-list", "main").lines().toList());
        assertThat(log.get(0).parent()).contains(log.get(1).id());
        assertThat(log)
                .filteredOn(commit -> commit.trailers("Build").equals(List.of("7")))
                .map(LoggedCommit::author)
                .containsExactly("Ann");
    }

    @Test
    void tellsHowARevisionRelatesToACommitAndWhatItChangedAgain() {
        String older = repository.commit("main", Map.of("a", "1"));
        String commit = repository.commit("main", Map.of("a", "2", "b", "2"));
        String later = repository.commit("main", Map.of("c", "3"));
        String reverting = repository.commit("main", Map.of("a", "1"));

        assertThat(Stream.of(commit, later, older, "f".repeat(40), "v1.2.0")
                        .map(revision -> compare(revision, commit).match()))
                .containsExactly(
                        RevisionMatch.SAME,
                        RevisionMatch.CONTAINS,
                        RevisionMatch.OLDER,
                        RevisionMatch.UNRELATED,
                        RevisionMatch.UNKNOWN);
        assertThat(compare(later, commit).changedPaths()).isEmpty();
        assertThat(compare(reverting, commit).changedPaths()).containsExactly("a");
    }
}
