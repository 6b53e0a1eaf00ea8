package io.jenkins.plugins.gitopsapply.jenkins.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cloudbees.hudson.plugins.folder.Folder;
import hudson.model.Item;
import hudson.model.Items;
import hudson.model.Result;
import io.jenkins.plugins.casc.ConfiguratorException;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.List;
import org.htmlunit.html.HtmlForm;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.jvnet.hudson.test.JenkinsRule;

/** Which jobs a server's {@code folders} admit, as folders come, move and go. */
@SharedJenkins
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class FolderLimitsTest {
    private final Controller jenkins;
    private final List<ArgoCdServer> shared = GitOpsConfiguration.get().getArgocdServers();
    private final String team = Lab.unique("team");

    FolderLimitsTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @AfterEach
    void restore() {
        GitOpsConfiguration.get().setArgocdServers(shared);
    }

    private Folder folder(String name) throws IOException {
        return jenkins.rule().createProject(Folder.class, name);
    }

    private static void declareProd(String settings) {
        Configurations.declareServers("{name: prod, url: 'http://127.0.0.1:1', " + settings + "}");
    }

    private static boolean hasProd(Item item) {
        return Servers.visibleTo(item).names().contains("prod");
    }

    private static List<String> storedLimit() {
        return new GitOpsConfiguration().getArgocdServers().get(0).getFolders();
    }

    private static FolderServers limited(String name, String... folders) {
        ArgoCdServer server = Configurations.server(name, "token");
        server.setFolders(List.of(folders));
        server.setReadOnly(true);
        return new FolderServers(List.of(server));
    }

    @ParameterizedTest
    @ValueSource(strings = {", server: 'lab'", ""})
    void aJobOutsideTheLimitOfItsFoldersServerDoesNotGetTheGlobalNamesake(String server) throws Exception {
        Folder folder = folder(team);
        folder.addProperty(limited("lab", "former-name"));

        String log = Configurations.build(
                jenkins, folder, Result.FAILURE, "argocdProject name: '" + team + "', description: 'x'" + server);

        assertThat(log).contains("\"lab\" of this job's folder is only for former-name, and not for " + team + "/");
        assertThat(Cluster.project(team).isMissingNode()).isTrue();
    }

    @Test
    void aFoldersOwnLimitFollowsRenamesAndMoves() throws Exception {
        Folder folder = folder(team);
        Folder inner = folder.createProject(Folder.class, "pr");
        folder.addProperty(limited("lab", team + "/pr", team + "/later"));
        Folder parent = folder(team + "-parent");

        inner.renameTo("pulls");
        folder.renameTo(team + "-renamed");
        Folder moved = Items.move(folder, parent);
        moved.doReload();

        assertThat(moved.getProperties()
                        .get(FolderServers.class)
                        .getArgocdServers()
                        .get(0)
                        .getFolders())
                .containsExactly(moved.getFullName() + "/pulls", moved.getFullName() + "/later");
        assertThat(Configurations.build(
                        jenkins,
                        (Folder) moved.getItem("pulls"),
                        Result.FAILURE,
                        "argocdProject name: 'x', description: 'x'"))
                .contains("is read-only");

        moved.delete();
        assertThat(moved.getRootDir()).doesNotExist();
    }

    @Test
    void aLimitFollowsItsFolderAndNotTheNameEvenWhenItIsDeclaredAgain() throws Exception {
        String limit = "folders: [" + team + "]";
        declareProd(limit);
        Folder original = folder(team);
        assertThat(hasProd(original)).isTrue();

        original.renameTo(team + "-renamed");
        Folder moved = Items.move(original, folder(team + "-parent"));
        Folder newcomer = folder(team);
        assertThat(storedLimit()).containsExactly(moved.getFullName());
        assertThat(hasProd(newcomer)).isFalse();

        jenkins.submitUnchanged("configure");
        for (int start = 0; start < 2; start++) {
            GitOpsConfiguration.get().load();
            declareProd(limit);
            assertThat(hasProd(moved)).isTrue();
            assertThat(hasProd(newcomer)).isFalse();
        }

        declareProd("folders: [" + moved.getFullName() + "]");
        declareProd("folders: [" + moved.getFullName() + ", " + team + "]");
        assertThat(List.of(moved, newcomer)).allMatch(FolderLimitsTest::hasProd);
    }

    @Test
    void foldersThatSwapNamesKeepTheirOwnPermissions() throws Exception {
        Folder trusted = folder(team);
        Folder other = folder(team + "-other");
        declareProd("folders: [" + team + "]");

        trusted.renameTo(team + "-aside");
        other.renameTo(team);
        trusted.renameTo(team + "-other");
        declareProd("folders: [" + team + "]");

        assertThat(hasProd(trusted)).isTrue();
        assertThat(hasProd(other)).isFalse();
    }

    @Test
    void aDeletedJobsLimitAdmitsNobodyUntilAnAdministratorNamesItAgain() throws Exception {
        Folder folder = folder(team);
        folder.createProject(WorkflowJob.class, "deploy");
        String limit = "folders: [" + team + "/deploy]";
        declareProd(limit);

        folder.delete();
        WorkflowJob newcomer = folder(team).createProject(WorkflowJob.class, "deploy");
        assertThat(hasProd(newcomer)).isFalse();
        declareProd(limit);

        assertThat(storedLimit()).containsExactly(team + "/deploy [deleted]");
        assertThat(List.<Item>of(newcomer, folder(team + "-bystander"))).noneMatch(FolderLimitsTest::hasProd);

        try (JenkinsRule.WebClient browser = jenkins.browser(true)) {
            HtmlForm form = browser.goTo("configure").getFormByName("config");
            form.getTextAreaByName("_.folders").setText(team + "/deploy");
            jenkins.rule().submit(form);
        }
        declareProd(limit);
        assertThat(hasProd(newcomer)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "folders: ['${UNSET}']",
                "Folders: ['${UNSET}/${UNSET}', ' ']",
                "folders: [other, 'teams/${UNSET}']",
                "folders: [/]",
                "readOnly: '${UNSET}'",
                "readOnly: ture"
            })
    void aDeclaredLimitThatResolvesToNothingIsRefused(String limit) {
        assertThatThrownBy(() -> declareProd(limit))
                .isInstanceOf(ConfiguratorException.class)
                .hasMessageContainingAll("Argo CD server \"prod\": `", "Check that its variables are set");

        assertThat(GitOpsConfiguration.get().getArgocdServers()).isEqualTo(shared);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"folders: []", "folders: [TEAM/, '${UNSET}']", "folders: ['${UNSET:-TEAM}'], readOnly: false"})
    void aDeclaredLimitThatIsAbsentOrNamesAFolderIsAccepted(String limit) throws Exception {
        declareProd(limit.replace("TEAM", team));

        assertThat(hasProd(folder(team))).isTrue();
    }
}
