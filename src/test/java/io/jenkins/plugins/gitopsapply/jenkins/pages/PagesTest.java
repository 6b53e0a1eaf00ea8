package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Controller.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Gate;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.IntStream;
import org.htmlunit.html.DomNode;
import org.htmlunit.html.HtmlPage;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class PagesTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";

    private final Controller jenkins;

    PagesTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private DomNode open(String path) throws Exception {
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            HtmlPage page = browser.goTo(path);
            assertThat(page.getWebResponse().getStatusCode()).isEqualTo(200);
            DomNode panel = page.getElementById("main-panel");
            assertThat(panel.querySelectorAll("img[src=x], [onerror], [style*=gitops], a[href^=javascript]"))
                    .isEmpty();
            return panel;
        }
    }

    private static List<String> texts(DomNode page, String selector) {
        return page.querySelectorAll(selector).stream()
                .map(node -> node.getTextContent().strip())
                .toList();
    }

    @Test
    void aPlanCanBeReviewedDuringItsApprovalAndAFailureExplainsItself() throws Exception {
        var workload = new Workload();
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));
        WorkflowRun build = jenkins.start("""
                def web = [yaml: %s, sync: true, wait: true, label: '../%s']
                argocdApplication(web + [action: 'plan'])
                input 'Deploy?'
                argocdApplication(web)""".formatted(
                quote(workload.manifest("", "main", "info: [{name: note, value: '" + HOSTILE + "'}]")), HOSTILE));
        jenkins.rule().waitForMessage("Proceed or Abort", build);
        ReportEntry plan = ReportsAction.of(build).getRuns().get(0);
        assertThat(plan.getFolder()).isEqualTo("gitops-apply/1-img-src-x-onerror-alert-1/");
        assertThat(texts(open(build.getUrl()), ".gitops-runs td"))
                .containsExactly("../" + HOSTILE, "succeeded", "1 to create", "");
        assertThat(texts(open(plan.getPath()), ".gitops-diff__added")).contains("+    value: " + HOSTILE);

        Controller.approve(build);
        jenkins.rule().assertBuildStatus(Result.FAILURE, jenkins.rule().waitForCompletion(build));
        DomNode failure = open(ReportsAction.of(build).getRuns().get(1).getPath());
        assertThat(texts(failure, ".gitops-error strong"))
                .singleElement()
                .asString()
                .contains("Not_Valid", "is invalid");
        assertThat(texts(failure, ".gitops-timeline td")).contains("Created Application \"" + workload.name() + "\"");
        assertThat(failure.querySelectorAll(
                        "a[href='" + Lab.setting("INGRESS") + "/applications/argocd/" + workload.name() + "']"))
                .hasSize(1);

        assertThat(texts(open(build.getParent().getUrl()), ".gitops-runs td"))
                .as("deploys, not plans")
                .hasSize(5)
                .endsWith("failed", "1 created", workload.head().substring(0, 7));
        build.reload();
        String api = jenkins.rule()
                .getJSON(build.getUrl() + "api/json?tree=actions[runs[action,outcome,summary,commit]]")
                .getContentAsString();
        assertThat(Json.parse(api).findValue("runs").path(1))
                .isEqualTo(Cluster.tree(
                        "{action: apply, commit: '" + workload.head() + "', outcome: failed, summary: 1 to create}"));
    }

    @Test
    void aLargeReportIsPagedAndFilteredAndItsLinksAreDistrusted() throws Exception {
        List<Change> changes = IntStream.range(0, 2000)
                .mapToObj(i -> Change.of(
                                new Subject("Application", "app-" + i, null),
                                Change.Action.UPDATE,
                                Comparison.ofText("old", "new"))
                        .withUrl("javascript:alert(1)"))
                .toList();
        WorkflowRun build = jenkins.succeeds("echo 'large'");
        String id = ReportsAction.of(build).reserve("large", Report.started(RunAction.PLAN, null));
        ReportArchive.publish(
                Report.started(RunAction.PLAN, null)
                        .withPlan(Plan.of("target", List.of(), changes))
                        .ended(Outcome.SUCCEEDED, null),
                id,
                build,
                TaskListener.NULL);
        String page = build.getUrl() + "gitops-apply/" + id + "/";

        assertThat(texts(open(page + "?page=40"), ".gitops-change strong"))
                .hasSize(50)
                .endsWith("app-1999");
        assertThat(texts(open(page + "?filter=APP-1234&page=x"), ".gitops-change[open] strong"))
                .containsExactly("app-1234");
        assertThat(open(page + "?filter=%22%3E" + URLEncoder.encode(HOSTILE, UTF_8))
                        .asNormalizedText())
                .contains("No change matches");
        build.deleteArtifacts();
        assertThat(open(page).asNormalizedText()).contains("2000 to update", "may have been discarded");
    }

    @Test
    void warningsAndWritesOfUnknownOutcomeStandOut() throws Exception {
        Change unanswered = Change.of(
                        new Subject("Application", "web", null), Change.Action.UPDATE, Comparison.ofText("old", "new"))
                .withStatus(Change.Status.UNKNOWN);
        WorkflowRun build = jenkins.succeeds("echo 'warned'");
        Report started = Report.started(RunAction.APPLY, null);
        String id = ReportsAction.of(build).reserve("warned", started);
        ReportArchive.publish(
                started.withPlan(Plan.of("target", List.of(), List.of(unanswered)))
                        .withWarnings(List.of(HOSTILE, "Another."))
                        .ended(Outcome.ABORTED, null),
                id,
                build,
                TaskListener.NULL);

        assertThat(texts(open(build.getUrl()), ".gitops-runs .gitops-notice")).containsExactly("2 warnings");
        DomNode page = open(build.getUrl() + "gitops-apply/" + id + "/");
        assertThat(texts(page, ".gitops-warnings li")).containsExactly(HOSTILE, "Another.");
        assertThat(texts(page, ".gitops-status--unknown")).containsExactly("unknown");
        assertThat(page.asNormalizedText()).contains("It is unknown whether this change was written");
    }

    @Test
    void aStepWhoseBuildIsKilledSaysThatItsWritesAreUnknown() throws Exception {
        try (var relay = new FaultyRelay();
                var write = new Gate()) {
            relay.before("POST /api/v1/projects", write);
            WorkflowRun build =
                    jenkins.start("argocdProject name: '%s', description: 'x', serverUrl: '%s', credentialsId: 'token'"
                            .formatted(Lab.unique("killed"), relay.url()));
            write.awaitArrival();
            assertThat(texts(open(build.getUrl()), ".gitops-runs td"))
                    .containsExactly("argocdProject apply", "running", "", "");

            build.doKill();
            jenkins.ends(Result.ABORTED, build);

            assertThat(open(ReportsAction.of(build).getRuns().get(0).getPath()).asNormalizedText())
                    .contains("aborted", "unknown what was written", "was killed while this step ran");
        }
    }

    @Test
    void aDriftCheckCountsResourcesThatWereEditedByHand() throws Exception {
        var workload = new Workload();
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();
        Cluster.patch("configmaps", workload.name(), "settings", "data: {value: edited}");
        Lab.await(
                "the edit went unnoticed",
                () -> Json.text(Cluster.application(workload.name()), "/status/sync/status")
                        .equals("OutOfSync"));

        WorkflowRun build = jenkins.ends(
                Result.UNSTABLE,
                jenkins.start("argocdApplication yaml: %s, action: 'plan', preview: true, onDrift: 'unstable'"
                        .formatted(quote(workload.manifest()))));

        assertThat(texts(open(build.getUrl()), ".gitops-runs td")).contains("1 drifted resource");
        assertThat(texts(open(ReportsAction.of(build).getRuns().get(0).getPath()), ".gitops-notice"))
                .containsExactly("1 drifted");
    }

    @Test
    void aDriftCheckMarksTheBuildOnlyWhenThereIsDrift() throws Exception {
        String step = "argocdProject name: '" + Lab.unique("drift") + "', description: 'x', ";
        WorkflowRun unstable = jenkins.rule()
                .buildAndAssertStatus(Result.UNSTABLE, jenkins.job(step + "action: 'plan', onDrift: 'unstable'"));
        jenkins.rule().assertLogContains("has drifted from the manifests: 1 to create.", unstable);
        assertThat(jenkins.fails(step + "action: 'plan', onDrift: 'fail'"))
                .contains("ERROR: The live state has drifted");
        jenkins.succeeds(step + "onDrift: 'fail'\n" + step + "action: 'plan', onDrift: 'fail'");
    }

    @Test
    void thePageOfAGetShowsWhatItRead() throws Exception {
        String name = Lab.unique("read");
        WorkflowRun build = jenkins.succeeds("""
                argocdProject name: '%s', description: '%s'
                node('remote') { argocdGet kind: 'AppProject', name: '%1$s', export: true }""".formatted(name, HOSTILE));

        DomNode page = open(ReportsAction.of(build).getRuns().get(1).getPath());

        assertThat(texts(page, ".gitops-objects")).singleElement().asString().contains("name: " + name, HOSTILE);
        assertThat(page.asNormalizedText()).doesNotContain("Digest");
    }
}
