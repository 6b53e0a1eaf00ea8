package io.jenkins.plugins.gitopsapply.git;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class MergeBaseTest {
    @Test
    void findsWhatGitFindsAfterMergesAndBeyondTheFirstFetch() {
        var repository = new SshRepository();
        repository.commit("main", Map.of("a", "1"));
        repository.commitWith("""
                git() { command git -c user.name=Ann -c user.email=a@example.com "$@"; }
                commit() { for n in $(seq $2); do git commit -q --allow-empty -m "$1 $n"; done; }
                git branch old; git checkout -qb request; commit request 2
                git checkout -q main; commit main 3
                git checkout -q request; git merge -q --no-ff -m Update main; commit later 1
                git checkout -q old; commit old 1
                git checkout -q main; commit busy 40; git merge -q --no-ff -m Old old
                git checkout -q --orphan unrelated; commit unrelated 1
                git push -q origin request unrelated; git checkout -q main; touch b""");
        BranchHistory history = Clients.of(repository).history("main");
        String main = repository.git("rev-parse", "main").strip();

        assertThat(history.mergeBase(
                        main, repository.git("rev-parse", "request").strip()))
                .contains(repository.git("merge-base", "main", "request").strip());
        assertThat(history.mergeBase(main, main)).contains(main);
        assertThat(history.mergeBase(
                        main, repository.git("rev-parse", "unrelated").strip()))
                .isEmpty();
    }
}
