package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cloudbees.hudson.plugins.folder.Folder;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.RepositoryHost;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import java.util.List;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.jupiter.api.Test;

/** Most Git hosts take several spellings of a path for one repository. */
@SharedJenkins
class RepositorySpellingTest {
    private static final String SHOP = "https://git.example.com/shop";

    private static GitHost hostOf(WorkflowJob job, String path) {
        return RepositoryHost.find(job, GitUrl.parse("url", SHOP + path))
                .orElseThrow()
                .host();
    }

    @Test
    void anotherSpellingDoesNotGetAWiderOrOuterHost(Controller jenkins) throws Exception {
        var wide = new GitHost(SHOP);
        var narrow = new GitHost(SHOP + "/prod");
        narrow.setReadOnly(true);
        var both = new ShopFolder(jenkins);
        both.define(List.of(), wide, narrow);
        WorkflowJob beside = both.job("");
        var outer = new ShopFolder(jenkins);
        outer.define(List.of(), wide);
        Folder inner = outer.folder().createProject(Folder.class, "inner");
        var innerHosts = new FolderServers(List.of());
        innerHosts.setGitHosts(List.of(narrow));
        inner.getProperties().replace(innerHosts);

        for (WorkflowJob job : List.of(beside, inner.createProject(WorkflowJob.class, "deploy"))) {
            assertThat(hostOf(job, "/prod.git")).isSameAs(narrow);
            assertThat(hostOf(job, "/Products")).isSameAs(wide);
            for (String path : List.of(
                    "/PROD", "/%70rod", "/%50rod.git", "/prod.GIT", "/prod%2Egit", "/prod;a=b", "/Prod/config")) {
                assertThatThrownBy(() -> hostOf(job, path), path)
                        .isInstanceOf(Failure.class)
                        .hasMessageContaining("URL prefix " + SHOP + "/prod ");
            }
        }

        var capitals = new GitHost(SHOP + "/PROD");
        both.define(List.of(), wide, narrow, capitals);
        assertThat(hostOf(beside, "/PROD")).isSameAs(capitals);
    }
}
