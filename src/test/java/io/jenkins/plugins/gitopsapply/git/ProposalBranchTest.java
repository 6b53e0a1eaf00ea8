package io.jenkins.plugins.gitopsapply.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class ProposalBranchTest {
    private final SshRepository repository = new SshRepository();
    private final GitClient git = Clients.of(repository);
    private final ProposalBranch branch = git.proposalBranch("proposal");

    private String propose(String text, boolean open) {
        return branch.replace(
                        git.fetch("main"),
                        CommitContent.ofTexts(Map.of("a", text), "Write a"),
                        Clients.AUTHOR,
                        open,
                        commit -> {})
                .id();
    }

    @Test
    void replacesOnlyItsOwnCommitAndOnlyForAnotherChange() {
        repository.commit("main", Map.of("a", "1"));
        String first = propose("2", false);
        assertThat(propose("2", false)).as("after a lost answer").isEqualTo(first);
        repository.commit("main", Map.of("b", "1"));
        assertThat(propose("2", true)).as("under review").isEqualTo(first);
        assertThat(propose("2", false)).as("left from an earlier request").isNotEqualTo(first);

        repository.commit("main", Map.of("a", "hotfix"));
        propose("2", true);
        assertThat(repository.git("rev-parse", "proposal^"))
                .as("after a conflict")
                .isEqualTo(repository.git("rev-parse", "main"));

        repository.commit("main", Map.of("unwanted", "1"));
        propose("2", false);
        repository.git("update-ref", "refs/heads/main", "main^");
        propose("2", true);
        assertThat(repository.git("rev-parse", "proposal^"))
                .as("after its parent was removed from the base")
                .isEqualTo(repository.git("rev-parse", "main"));

        String newer = propose("3", true);
        assertThat(repository.git("rev-parse", "proposal", "proposal^").lines())
                .containsExactly(newer, repository.git("rev-parse", "main").strip());

        String amended = repository
                .git(
                        "-c",
                        "user.name=" + Clients.AUTHOR.name(),
                        "-c",
                        "user.email=a@example.com",
                        "commit-tree",
                        "-p",
                        "main",
                        "-m",
                        repository.git("log", "-1", "--format=%B", "proposal"),
                        first + "^{tree}")
                .strip();
        repository.git("update-ref", "refs/heads/proposal", amended);
        assertThatThrownBy(() -> propose("4", true)).hasMessageContaining("someone else has pushed");
        assertThat(repository.git("rev-parse", "proposal").strip()).isEqualTo(amended);
    }
}
