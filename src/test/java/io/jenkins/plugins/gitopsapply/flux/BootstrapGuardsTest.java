package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class BootstrapGuardsTest {
    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);

    /** The message of an apply that must fail with the repository untouched. */
    private String refusal() {
        String before = repository.refs();
        String message = flux.apply().failure();
        assertThat(repository.refs()).isEqualTo(before);
        return message;
    }

    @Test
    void refusesToPointARunningFluxElsewhere() {
        flux.apply().succeeded();
        var other = new SshRepository();

        flux.path = "clusters/typo";
        assertThat(refusal()).contains("syncs the path ./clusters/prod, not ./clusters/typo", "Nothing was written");
        assertThat(flux.run(RunAction.PLAN_DESTROY).failure()).contains("syncs the path");

        flux.path = "./clusters/prod/";
        flux.branch = "next";
        flux.url = other.url();
        assertThat(refusal())
                .contains("syncs from " + repository.url(), "the branch main, not next")
                .doesNotContain("the path");
        assertThat(other.refs()).isEmpty();
    }

    @Test
    void refusesASecondFluxForTheSamePathInAnotherNamespace() {
        var first = new BootstrapRun(repository);
        first.apply().succeeded();

        assertThat(refusal())
                .contains("The Flux in the namespace " + first.namespace + " already syncs ./clusters/prod");
    }

    @Test
    void takesOneLockHoweverTheUrlIsSpelled() {
        try (var log = new RunLog(line -> {})) {
            RunContext context = RunContext.starting(RunOptions.of(RunAction.APPLY, flux.timeout), log);
            Stream<Set<String>> claims = Stream.of(
                            "git@localhost:a/b", "https://LOCALHOST/a/b.git", "https://localhost/a/c")
                    .map(url -> {
                        flux.url = url;
                        return flux.operation().locks(context);
                    });

            assertThat(claims.distinct()).hasSize(2);
        }
    }

    @Test
    void takesOverFromHelmOnlyWithAdoptAndNeverFromFluxOperator() {
        flux.apply().succeeded();
        String controller = FluxCluster.deployment(flux.namespace, "source-controller");
        flux.logLevel = "debug";

        FluxCluster.patch(controller, "metadata: {labels: {app.kubernetes.io/managed-by: flux-operator}}");
        flux.adopt = true;
        assertThat(refusal()).contains("Flux Operator manages", "FluxInstance");

        FluxCluster.patch(controller, "metadata: {labels: {app.kubernetes.io/managed-by: Helm}}");
        flux.adopt = false;
        assertThat(refusal()).contains("Helm manages", "adopt");

        flux.adopt = true;
        flux.apply().succeeded();
        flux.adopt = false;
        assertThat(flux.plan()).isEmpty();
    }

    @Test
    void refusesATerminatingNamespaceAndADowngradeWithoutAVersion() {
        FluxCluster.kubectl(
                "{apiVersion: v1, kind: Namespace, metadata: {name: %s, finalizers: [example.com/hold], labels: {app.kubernetes.io/version: v2.9.1}}}"
                        .formatted(flux.namespace)
                        .transform(yaml -> Cluster.tree(yaml).toString()),
                "create",
                "-f",
                "-");
        FluxCluster.delete("api/v1/namespaces/" + flux.namespace);
        flux.version = null;
        flux.manifests = "releases/download/" + Lab.setting("FLUX_VERSION") + "/manifests.tar.gz";

        assertThat(refusal())
                .startsWith("Namespace \"" + flux.namespace + "\" is being deleted.")
                .contains("runs Flux v2.9.1");
    }

    @Test
    void refusesAnAccountThatMayOnlyRead() {
        String account = flux.namespace;
        FluxCluster.kubectl("""
                apiVersion: v1
                kind: List
                items:
                  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: NAME}}
                  - apiVersion: rbac.authorization.k8s.io/v1
                    kind: ClusterRole
                    metadata: {name: NAME}
                    rules: [{apiGroups: ['*'], resources: ['*'], verbs: [get, list]}]
                  - apiVersion: rbac.authorization.k8s.io/v1
                    kind: ClusterRoleBinding
                    metadata: {name: NAME}
                    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NAME}
                    subjects: [{kind: ServiceAccount, name: NAME, namespace: default}]
                """.replace("NAME", account), "create", "-f", "-");
        flux.kubeconfig = flux.kubeconfig.replace(
                Lab.setting("KUBERNETES_TOKEN"),
                FluxCluster.kubectl("", "create", "token", account).strip());

        assertThat(refusal()).contains("This account has no permission to create", "cluster-admin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            resources: [gotk-sync.yaml]                                                      | does not list gotk-components.yaml
            configMapGenerator: [{name: a}]                                                  | kustomization.yaml:2: "configMapGenerator" cannot be built
            patches: [{target: {kind: Deployment}, patch: '- {op: add, path: /spec/replica, value: 2}'}] | .spec.replica: field not declared
            patches: [{target: {kind: Kustomization}, patch: '{$patch: delete, kind: K, metadata: {name: n}}'}] | removes or renames Kustomization
            """)
    void refusesAKustomizationThatCannotWork(String text, String message) {
        flux.kustomization = text.startsWith("resources") ? text : BootstrapRun.kustomization(text);

        assertThat(refusal()).contains(message);
        assertThat(FluxCluster.hasNamespace(flux.namespace)).isFalse();
    }

    @Test
    void namesEveryBadArgumentAtOnce() {
        flux.version = "v2.3.0";
        flux.path = "../up";
        flux.interval = "5";
        flux.branch = "a..b";
        flux.logLevel = "debg";
        flux.components = List.of("source-controller", "helm-controler");
        flux.credential = new GitCredential.Bearer("a-token");

        assertThat(refusal())
                .contains(
                        "from v2.7.2 to v2.9.x",
                        "`path` \"../up\"",
                        "`interval` \"5\"",
                        "`branch` \"a..b\"",
                        "Did you mean \"debug\"?",
                        "Did you mean \"helm-controller\"?",
                        "without kustomize-controller",
                        "cannot be used with a bearer token");
    }
}
