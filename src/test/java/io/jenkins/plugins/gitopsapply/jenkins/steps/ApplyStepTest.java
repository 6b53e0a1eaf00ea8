package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Controller.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SecretBytes;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import com.fasterxml.jackson.databind.JsonNode;
import hudson.FilePath;
import hudson.model.BooleanParameterValue;
import hudson.model.Node;
import hudson.model.ParametersAction;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.StringParameterDefinition;
import hudson.model.StringParameterValue;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.RecentDeploys;
import io.jenkins.plugins.gitopsapply.lab.ChartRepository;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.plaincredentials.impl.FileCredentialsImpl;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** {@code argocdApply} and {@code argocdGet}, and the examples that use them. */
@SharedJenkins
class ApplyStepTest {
    private final Controller jenkins;
    private final String name = Lab.unique("applied");

    ApplyStepTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @Test
    void takesEachCredentialAsWhatItIsAndReadsTheResultBack() throws Exception {
        String password = "password-of-" + name;
        String key = "-----BEGIN OPENSSH PRIVATE KEY-----\nkey-of-" + name + "\n-----END OPENSSH PRIVATE KEY-----\n";
        String sshPrefix = "ssh://git@127.0.0.1:1/" + name;
        Controller.add(
                new UsernamePasswordCredentialsImpl(CredentialsScope.GLOBAL, name + "-login", "", "ci", password));
        Controller.add(new BasicSSHUserPrivateKey(
                CredentialsScope.GLOBAL,
                name + "-key",
                "git",
                new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(key),
                "",
                ""));
        try (var charts = new ChartRepository(password)) {
            String url = charts.newUrl();

            WorkflowRun build = jenkins.succeeds("""
                    node('remote') {
                      writeFile file: 'argocd/charts.yaml', text: %s
                      writeFile file: 'ssh.yaml', text: %s
                      argocdApply files: ['argocd', '*.yaml'], secretVars: [CHARTS: '%3$s-login', KEY: '%3$s-key']
                    }
                    def found = argocdGet kind: 'Repository', name: '%4$s'
                    echo "${found.action}: ${found.objects[0].spec.name} is ${found.objects[0].status.connectionState.status}"
                    echo argocdGet(kind: 'repo', name: ['%3$s'], export: true).yaml
                    """.formatted(
                    quote(Declarations.repository(
                            url, "type: helm, name: " + name + ", username: '${CHARTS_USR}', password: '${CHARTS}'")),
                    quote(Declarations.template(sshPrefix, "sshPrivateKey: '${KEY}'")),
                    name,
                    url));

            assertThat(Declarations.stored(url).get(0))
                    .containsEntry("username", "ci")
                    .containsEntry("password", password);
            assertThat(Declarations.stored(sshPrefix, "sshPrivateKey")).isEqualTo(key);
            assertThat(JenkinsRule.getLog(build))
                    .contains("get: " + name + " is Successful", "secret-type: repository");
            assertThat(build.getParent().getAction(RecentDeploys.class).getRuns())
                    .as("a read is no deploy")
                    .hasSize(1);
            assertThat(Controller.filesWith("-of-" + name, build.getRootDir())).isEmpty();
        }
        assertThat(jenkins.fails("argocdGet action: 'destroy'")).contains("argocdGet only reads");
    }

    @Test
    void thePreviewExampleDeploysAPullRequestAndTearsItDown() throws Exception {
        String namespace = "preview-" + name;
        WorkflowJob job = example("preview", Map.of("CHANGE_ID", name));

        jenkins.rule().buildAndAssertSuccess(job);
        assertThat(Json.text(Cluster.get("configmaps", namespace, "web"), "/data/greeting"))
                .isEqualTo("Pull request " + name);

        jenkins.rule()
                .assertBuildStatusSuccess(
                        job.scheduleBuild2(0, new ParametersAction(new BooleanParameterValue("TEAR_DOWN", true))));
        assertThat(Stream.of(
                        Cluster.get("configmaps", namespace, "web"),
                        Cluster.application(namespace),
                        Cluster.project(namespace)))
                .allMatch(JsonNode::isMissingNode);
    }

    @Test
    void theOnboardingExampleRegistersAClusterOnceItsPlanIsApproved() throws Exception {
        Controller.add(new FileCredentialsImpl(
                CredentialsScope.GLOBAL,
                name + "-kubeconfig",
                "",
                "config",
                SecretBytes.fromRawBytes(Lab.read("kubeconfig").getBytes(UTF_8))));
        WorkflowJob job = example("onboarding", Map.of());
        job.addProperty(new ParametersDefinitionProperty(new StringParameterDefinition("CLUSTER")));
        WorkflowRun build = requireNonNull(
                        job.scheduleBuild2(0, new ParametersAction(new StringParameterValue("CLUSTER", name))))
                .waitForStart();

        jenkins.rule().waitForMessage("Proceed or Abort", build);
        assertThat(Declarations.stored(Lab.setting("KUBERNETES"))).isEmpty();
        Controller.approve(build);
        jenkins.rule().assertBuildStatusSuccess(jenkins.rule().waitForCompletion(build));

        assertThat(Declarations.stored(Lab.setting("KUBERNETES"), "config")).contains(Lab.setting("KUBERNETES_TOKEN"));
        assertThat(Json.text(Cluster.get("configmaps", "platform", "web"), "/data/greeting"))
                .isEqualTo("Hello from " + name);
        assertThat(Controller.filesWith(Lab.setting("KUBERNETES_TOKEN"), build.getRootDir()))
                .isEmpty();
        ManifestRun.given(
                        Manifests.object("ApplicationSet", "platform-" + name, "", ""),
                        Declarations.cluster(Lab.setting("KUBERNETES"), name, "", ""))
                .owner("cluster-" + name)
                .destroy()
                .succeeded();
    }

    @Test
    void anObjectThatItsOwnerHasReleasedIsFreeForAnother() throws Exception {
        String name = Lab.unique("released");

        jenkins.succeeds("""
                def project = [yaml: %s]
                argocdApply(project + [owner: '%s'])
                assert argocdApply(project + [owner: '%2$s', releaseOwnership: true]).changed
                argocdApply(project + [owner: '%2$s-next'])
                """.formatted(Controller.quote(Manifests.project(name, "description: x")), name));
    }

    @Test
    void theSnippetGeneratorWritesOnlyWhatWasSet() throws Exception {
        var apply = new ApplyStep();
        apply.setFiles(new String[] {"argocd", "teams/*.yaml"});
        apply.setOwner("platform");
        apply.setPrune(true);
        apply.setWaitForChildren(true);
        var get = new GetStep();
        get.setKind("Cluster");
        get.setSelector("env=prod");

        var snippets = new SnippetizerTester(jenkins.rule());

        snippets.assertRoundTrip(
                apply,
                "argocdApply files: ['argocd', 'teams/*.yaml'], owner: 'platform', prune: true, waitForChildren: true");
        snippets.assertRoundTrip(get, "argocdGet kind: 'Cluster', selector: 'env=prod'");
    }

    /** A job that runs an example unchanged, with its folder and the variables that a checkout would give it. */
    private WorkflowJob example(String folder, Map<String, String> variables) throws Exception {
        var repository = new LabRepository();
        var environment = new HashMap<>(variables);
        environment.putAll(Map.of("GIT_COMMIT", repository.commitExample(), "GIT_URL", repository.url()));
        Path source = Path.of("examples", folder);
        WorkflowJob job = jenkins.job(environment.entrySet().stream()
                        .map(variable -> "env." + variable.getKey() + " = " + quote(variable.getValue()) + "\n")
                        .collect(joining())
                + Files.readString(source.resolve("Jenkinsfile")));
        for (Node node : List.of(Jenkins.get(), requireNonNull(Jenkins.get().getNode("remote")))) {
            new FilePath(source.toFile()).copyRecursiveTo(requireNonNull(node.getWorkspaceFor(job)));
        }
        return job;
    }
}
