package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.stream.IntStream;

/** Findings that no server has made. */
public final class SampleFindings {
    private SampleFindings() {}

    /** Applications in each of which a ConfigMap gets a value of this many characters. */
    public static Findings changing(List<Integer> lengths) {
        List<Finding> all = IntStream.range(0, lengths.size())
                .mapToObj(i -> {
                    var finding = new Finding(
                            new Subject(ArgoCdCrds.APPLICATION, "web-" + i, null), MissingNode.getInstance());
                    new ManifestDiff(
                                    List.of(Cluster.tree(Manifests.configMap("web", "1"))),
                                    List.of(Cluster.tree(
                                            Manifests.configMap("web", "é".repeat(lengths.get(i)) + "end"))),
                                    "shop",
                                    new IgnoredPaths(List.of()))
                            .addTo(finding, new Secrets());
                    return finding;
                })
                .toList();
        return new Findings(new ServerInfo("", "", "", "", "argocd", false, "", ""), all, 0, List.of());
    }
}
