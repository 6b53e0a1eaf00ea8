package io.jenkins.plugins.gitopsapply.jenkins.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import hudson.model.Items;
import hudson.util.XStream2;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import jenkins.model.Jenkins;
import jenkins.util.xml.XMLUtils;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.jvnet.hudson.test.JenkinsRule;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** Files from the home folder of a Jenkins with the first release. */
@SharedJenkins
class StoredHomeTest {
    private final Controller jenkins;

    StoredHomeTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    /** Each element by its path, with its attributes and text. The order of an object's fields has no meaning. */
    private static List<String> elements(String xml) throws Exception {
        var found = new ArrayList<String>();
        String body = xml.replaceFirst("<\\?xml.*?>", "").replaceAll(" plugin=\"[^\"]*\"", "");
        collect(XMLUtils.parse(new StringReader(body)), "", found);
        return found;
    }

    private static void collect(Node parent, String path, List<String> found) {
        var seen = new HashMap<String, Integer>();
        for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element element) {
                String own = path + "/" + element.getTagName() + seen.merge(element.getTagName(), 1, Integer::sum);
                found.add(own);
                IntStream.range(0, element.getAttributes().getLength())
                        .forEach(i ->
                                found.add(own + " " + element.getAttributes().item(i)));
                collect(element, own, found);
            } else if (!node.getTextContent().isBlank()) {
                found.add(path + " = " + node.getTextContent());
            }
        }
    }

    /** Jenkins passes over what it cannot read, so only writing it again shows whether all of it was understood. */
    private static void checkOpensWhole(String file, XStream2 format, Object opened) throws Exception {
        assertThat(elements(format.toXML(opened))).as(file).containsAll(elements(Promised.read(file)));
    }

    @Test
    void theGlobalConfigurationOpensWhole() throws Exception {
        String file = "1/global.xml";
        checkOpensWhole(file, Jenkins.XSTREAM2, Jenkins.XSTREAM2.fromXML(Promised.read(file)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder", "freestyle"})
    void aJobsConfigurationOpensWhole(String job) throws Exception {
        checkOpensWhole("1/jobs/" + job + "/config.xml", Items.XSTREAM2, StoredJobs.load(job));
    }

    @Test
    void aPausedPipelineShowsItsPlanAndGoesOnWaiting() throws Exception {
        WorkflowRun build = ((WorkflowJob) StoredJobs.load("paused")).getBuildByNumber(1);

        jenkins.rule().assertBuildStatusSuccess(jenkins.rule().waitForCompletion(build));

        assertThat(JenkinsRule.getLog(build))
                .contains("Waiting again after a restart", "is gone", "planned 1 to delete, then succeeded");
        List<ReportEntry> runs = ReportsAction.of(build).getRuns();
        assertThat(runs)
                .extracting(
                        ReportEntry::getAction,
                        ReportEntry::getOutcome,
                        ReportEntry::getSummary,
                        ReportEntry::isChanged)
                .containsExactly(
                        tuple("plan-destroy", "succeeded", "1 to delete", true),
                        tuple("destroy", "succeeded", "1 to delete", true));
        assertThat(requireNonNull(runs.get(0).view(null, null)).getCards()).hasSize(1);
    }
}
