package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.domains.Domain;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import hudson.model.FreeStyleProject;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.PromoteBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ImageState;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.ProtectedBranch;
import java.io.IOException;
import java.util.List;
import jenkins.model.Jenkins;
import org.htmlunit.html.DomNode;
import org.htmlunit.html.HtmlPage;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class PullRequestStepTest {
    private final Controller jenkins;
    private final ShopFolder shop;
    private final ConfigRepository repository = new ConfigRepository();
    private final ProtectedBranch requests = ProtectedBranch.of(repository);

    PullRequestStepTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.shop = new ShopFolder(jenkins);
    }

    private static void replace(String id, String token) throws Exception {
        var next = new UsernamePasswordCredentialsImpl(CredentialsScope.GLOBAL, id, "", GiteaRepository.USER, token);
        CredentialsProvider.lookupStores(Jenkins.get())
                .iterator()
                .next()
                .updateCredentials(Domain.global(), next, next);
    }

    @Test
    void outlastsAnExpiredTokenRunsItsBlockAfterTheMergeAndClosesItsRequestWhenAborted() throws Exception {
        String login = ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token());
        shop.define(List.of(), ShopFolder.gitea(login));
        WorkflowRun build = shop.start("""
                def result = gitopsPromote(url: '%1$s', path: 'prod', image: '%2$s:2', pullRequest: true) { echo 'checking' }
                echo "merged ${result.promotions[0].pullRequest.url} as ${result.promotions[0].commit}"
                node('remote') { gitopsPromote url: '%1$s', path: 'prod', image: '%2$s:3', pullRequest: true }
                """.formatted(repository.url(), ConfigRepository.WEB));
        jenkins.rule().waitForMessage("is waiting to be merged", build);
        replace(login, "an-expired-token");
        jenkins.rule().waitForMessage("Retrying:", build);
        requests.merge(1, "squash");
        jenkins.rule().assertLogNotContains("checking", build);
        assertThat(Controller.filesWith(GiteaRepository.token(), build.getRootDir()))
                .isEmpty();
        replace(login, GiteaRepository.token());

        jenkins.rule().waitForMessage("\"#2\" is waiting to be merged", build);
        build.doStop();
        jenkins.ends(Result.ABORTED, build);

        String url = Json.text(requests.read(1), "/html_url");
        assertThat(JenkinsRule.getLog(build)).contains("checking", "merged " + url + " as " + repository.head());
        assertThat(requests.states()).containsExactly("merged", "closed");
        assertThat(requests.comments(1)).singleElement().asString().contains("The change is live", build.getUrl());
        List<List<String>> rows = shop.imageRows(build.getUrl());
        assertThat(rows.get(0)).contains(url);
        assertThat(rows.get(1)).contains(ImageState.NOT_MERGED.getLabel(), Json.text(requests.read(2), "/html_url"));
        List<ReportEntry> runs = ReportsAction.of(build).getRuns();
        assertThat(runs).map(ReportEntry::getResult).containsExactly("1 updated", "1 proposed");
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            HtmlPage page = browser.goTo(runs.get(1).getPath());
            assertThat(page.querySelectorAll(".gitops-action, .gitops-status--proposed"))
                    .map(DomNode::getTextContent)
                    .containsExactly("update", "proposed");
        }
    }

    @Test
    void mergesFromAFreestyleJobThatNamesTheKindOfItsHost() throws Exception {
        var step = new PromoteStep();
        step.setUrl(repository.url());
        step.setPath("prod");
        step.setImage(new String[] {ConfigRepository.WEB + ":2"});
        step.setGitCredentialsId(ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token()));
        step.setGitCaCertificate(Lab.certificate());
        step.setGitHostKind("gitea");
        step.setPullRequest(true);
        step.setMerge("auto");
        step.setMergeTimeout("3m");
        FreeStyleProject job = jenkins.freestyle("remote", new PromoteBuilder(step));

        jenkins.submitUnchanged(job.getUrl() + "configure");
        jenkins.rule().buildAndAssertSuccess(job);

        assertThat(requests.states()).containsExactly("merged");
        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("2"));
    }
}
