package io.jenkins.plugins.gitopsapply.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What only GitLab does. */
class GitLabApiTest {
    @Test
    void waitsUntilABranchIsKnownAndNamesNoCommitThatARebaseHasReplaced() throws IOException {
        try (var host = new GitLabStandIn()) {
            PullRequests requests = host.retrying();
            String head = host.push("just-pushed");

            long number = requests.create("just-pushed", "main", "Promote", "").number();
            PullRequest merged = requests.merge(number, head, "Promote").request();

            assertThat(merged.isMerged()).isTrue();
            assertThat(merged.mergeCommit()).isEmpty();
        }
    }

    @Test
    void aForksCommitGetsNoStatusAndThatIsNoError() throws IOException {
        try (var host = new GitLabStandIn()) {
            PullRequests requests = host.retrying();
            String head = requests.read(host.openFromFork("change")).head();

            requests.setStatus(head, new CommitStatus("review", CommitStatus.CheckState.SUCCESS, "", ""));

            assertThat(host.statuses(head)).isEmpty();
        }
    }
}
