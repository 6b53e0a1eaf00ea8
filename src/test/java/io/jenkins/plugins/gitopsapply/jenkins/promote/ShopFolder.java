package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import hudson.model.Descriptor;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.htmlunit.html.DomElement;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jvnet.hudson.test.JenkinsRule;

/** A folder whose jobs reach the lab's Gitea through a Git host of the folder's own. */
final class ShopFolder {
    private final Controller jenkins;
    private final Folder folder;

    ShopFolder(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.folder = jenkins.rule().createProject(Folder.class, Lab.unique("shop"));
        define(List.of(), gitea(addLogin(CredentialsScope.GLOBAL, GiteaRepository.token())));
    }

    static String addLogin(CredentialsScope scope, String token) throws IOException {
        String id = Lab.unique("git");
        try {
            Controller.add(new UsernamePasswordCredentialsImpl(scope, id, "", GiteaRepository.USER, token));
        } catch (Descriptor.FormException e) {
            throw new IllegalArgumentException(e);
        }
        return id;
    }

    static String addKey(String privateKey) throws IOException {
        String id = Lab.unique("key");
        Controller.add(new BasicSSHUserPrivateKey(
                CredentialsScope.GLOBAL,
                id,
                "deploy",
                new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(privateKey),
                "",
                ""));
        return id;
    }

    static GitHost gitea(String credentialsId) {
        var host = new GitHost(Lab.setting("GITEA") + "/" + GiteaRepository.USER);
        host.setKind("gitea");
        host.setCredentialsId(credentialsId);
        host.setCaCertificate(Lab.certificate());
        return host;
    }

    void define(List<ArgoCdServer> servers, GitHost... hosts) throws IOException {
        var defined = new FolderServers(servers);
        defined.setGitHosts(List.of(hosts));
        folder.getProperties().replace(defined);
    }

    Folder folder() {
        return folder;
    }

    WorkflowJob job(String script) throws Exception {
        WorkflowJob job = folder.createProject(WorkflowJob.class, Lab.unique("deploy"));
        job.setDefinition(new CpsFlowDefinition(script, true));
        return job;
    }

    WorkflowRun start(String script) throws Exception {
        return requireNonNull(job(script).scheduleBuild2(0)).waitForStart();
    }

    /** The log of a build, which has no stack trace. */
    String build(Result expected, String script) throws Exception {
        String log = JenkinsRule.getLog(jenkins.ends(expected, start(script)));
        assertThat(log).doesNotContain("\tat ", "expected to call");
        return log;
    }

    /** The rows of a page's table of images, each as its cells' texts and then its links. */
    List<List<String>> imageRows(String path) throws Exception {
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            return browser.goTo(path).querySelectorAll(".gitops-images tbody tr").stream()
                    .map(row -> Stream.concat(
                                    row.querySelectorAll("td").stream()
                                            .map(cell -> cell.getTextContent().strip()),
                                    row.querySelectorAll("a").stream()
                                            .map(link -> ((DomElement) link).getAttribute("href")))
                            .toList())
                    .toList();
        }
    }
}
