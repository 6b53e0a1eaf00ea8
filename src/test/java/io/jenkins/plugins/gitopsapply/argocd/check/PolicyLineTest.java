package io.jenkins.plugins.gitopsapply.argocd.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.util.HashSet;
import org.junit.jupiter.api.Test;

/** Argo CD itself is the oracle. */
class PolicyLineTest {
    @Test
    void acceptsTheLinesThatArgoCdAccepts() {
        var verdicts = new HashSet<Boolean>();
        Samples.forEach(60, samples -> {
            String project = Lab.unique("policy");
            String valid = String.join(
                    samples.pick(",", ", ", ",  "),
                    "p",
                    "proj:NAME:ci",
                    samples.pick("applications", "repositories", "clusters", "logs", "exec"),
                    samples.pick("get", "sync", "*", "action/apps/Deployment/restart", "delete/*"),
                    "NAME/" + samples.pick("*", "web-*", "team-a/web", "a.b_c"),
                    samples.pick("allow", "deny"));
            String line = (samples.oneIn(4) ? valid : samples.garbled(valid)).replace("NAME", project);
            ObjectNode body = Json.object();
            body.withObject("/project/metadata").put("name", project);
            body.withArray("/project/spec/roles")
                    .addObject()
                    .put("name", "ci")
                    .putArray("policies")
                    .add(line);

            HttpReply theirs = ManifestRun.call(Lab.setting("CI_TOKEN"), "POST", "projects", body.toString());

            Cluster.delete("appprojects", "argocd", project);
            assertThat(PolicyLine.problem(line, project, "ci").isEmpty())
                    .as("%s: %s", line, theirs.text())
                    .isEqualTo(theirs.successful());
            verdicts.add(theirs.successful());
        });
        assertThat(verdicts).hasSize(2);
    }
}
