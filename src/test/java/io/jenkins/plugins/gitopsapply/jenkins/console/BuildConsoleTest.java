package io.jenkins.plugins.gitopsapply.jenkins.console;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Controller.quote;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import org.htmlunit.html.HtmlPage;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class BuildConsoleTest {
    @Test
    void aPlanFromAnAgentIsColouredOnThePageAndPlainAsText(Controller jenkins) throws Exception {
        String name = Lab.unique("coloured");
        WorkflowRun build = jenkins.succeeds("node('remote') { argocdProject action: 'plan', yaml: %s }"
                .formatted(quote(Manifests.project(name, "description: <b>https://example.com/wiki</b>"))));

        assertThat(JenkinsRule.getLog(build))
                .contains("\n+ create AppProject \"" + name + "\"\n")
                .doesNotContain("\u001B");
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            HtmlPage page = browser.goTo(build.getUrl() + "console");
            assertThat(page.querySelectorAll("#out [style*=success-color]"))
                    .map(line -> line.getTextContent().strip())
                    .contains("+ create AppProject \"" + name + "\"")
                    .anyMatch(line -> line.endsWith("description: <b>https://example.com/wiki</b>"))
                    .allMatch(line -> line.startsWith("+"));
            assertThat(page.querySelectorAll("#out a[href='https://example.com/wiki']"))
                    .hasSize(1);
        }
    }
}
