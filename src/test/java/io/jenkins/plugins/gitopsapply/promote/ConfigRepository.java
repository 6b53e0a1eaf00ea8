package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.List;
import java.util.Map;

/** A private Gitea repository that the lab's Argo CD may read, with a Kustomize base and an overlay for each environment. */
public final class ConfigRepository {
    public static final String WEB = "registry.example.com:5000/shop/web";
    public static final String WORKER = WEB + "-worker";

    /** The files of a chart in the folder {@code chart}, whose values name the image. */
    public static final Map<String, String> CHART = Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}\n",
            "chart/values.yaml",
            "image:\n  repository: " + WEB + "\n  tag: \"0\"\n",
            "chart/templates/web.yaml",
            template("{{ .Values.image.repository }}:{{ .Values.image.tag }}"));

    private final GiteaRepository gitea = new GiteaRepository();

    /** A CronJob is Healthy with no kubelet. */
    public ConfigRepository() {
        this(Map.of(
                "base/kustomization.yaml",
                "resources: [web.yaml]\n",
                "base/web.yaml",
                cronJob("web", WEB + ":0"),
                "staging/kustomization.yaml",
                overlay("1"),
                "prod/kustomization.yaml",
                overlay("1")));
    }

    public ConfigRepository(Map<String, String> files) {
        gitea.skipHooks();
        commit(files);
        register("repository");
    }

    /** One whose base is a Deployment, which is Progressing until a test writes its status. */
    public static ConfigRepository withDeployment() {
        return new ConfigRepository(Map.of(
                "base/kustomization.yaml",
                "resources: [web.yaml]\n",
                "base/web.yaml",
                Manifests.deployment("web").replace("image: example", "image: '" + WEB + ":0'"),
                "staging/kustomization.yaml",
                overlay("1"),
                "prod/kustomization.yaml",
                overlay("1")));
    }

    public static String overlay(String tag) {
        return "# Managed by the shop team\nresources:\n  - ../base\nimages:\n  - name: " + WEB + "\n    newTag: \""
                + tag + "\"  # set by CI\n";
    }

    public static String cronJob(String name, String image) {
        return """
                {apiVersion: batch/v1, kind: CronJob, metadata: {name: %s}, spec: {schedule: '0 0 1 1 *', jobTemplate: {spec: {template: {
                  spec: {restartPolicy: Never, containers: [{name: main, image: '%s'}]}}}}}}
                """.formatted(name, image);
    }

    /** The CronJob {@code web} as a Helm template, in which no two braces of its own meet. */
    public static String template(String image) {
        return cronJob("web", image).replace("}}}}}}", "} } } } } }");
    }

    public GiteaRepository gitea() {
        return gitea;
    }

    public String url() {
        return gitea.url();
    }

    /** Commits as someone else, and returns the commit. */
    public String commit(Map<String, String> files) {
        return gitea.commit(files);
    }

    public String head() {
        return gitea.git("rev-parse", "main");
    }

    /** With its last line break. */
    public String file(String path) {
        return gitea.git("show", "main:" + path) + "\n";
    }

    /** The subjects of the commits, oldest first. */
    public List<String> log() {
        return gitea.git("log", "--reverse", "--format=%s", "main").lines().toList();
    }

    /** Deploys a folder, to a namespace of the application's name. */
    public DeployedApplication deploy(String folder, boolean automated) {
        return DeployedApplication.of(
                "source: {repoURL: '%s', path: %s, targetRevision: main}".formatted(url(), folder), automated);
    }

    /** Deploys {@link #CHART} from here, with {@code prod/values.yaml} of a second source. */
    public DeployedApplication deployChart(ConfigRepository values, boolean automated) {
        return DeployedApplication.of("""
                sources: [{repoURL: '%s', path: chart, targetRevision: main, helm: {valueFiles: [$values/prod/values.yaml]}},
                  {repoURL: '%s', targetRevision: main, ref: values}]""".formatted(url(), values.url()), automated);
    }

    /** Deploys a folder with an ApplicationSet's only child, whose label {@code shop} has its name. */
    public DeployedApplication deployThroughSet(String folder) {
        String name = Cluster.newNamespace("shop");
        ManifestRun.given(Manifests.object(
                        "ApplicationSet", name, "", """
                        generators: [{list: {elements: [{env: %4$s}]}}], template: {metadata: {name: %1$s, labels: {shop: %1$s}},
                          spec: {project: default, %2$s, syncPolicy: {automated: {}}, source: {repoURL: '%3$s', path: '{{env}}', targetRevision: main}}}""".formatted(name, Manifests.destination(name), url(), folder)))
                .with(DeployOption.WAIT_FOR_CHILDREN)
                .apply()
                .succeeded();
        return new DeployedApplication(name);
    }

    /** Deploys a folder through the source hydrator. */
    public DeployedApplication hydrate(String folder, boolean automated) {
        register("repository-write");
        return DeployedApplication.of("""
                sourceHydrator: {drySource: {repoURL: '%1$s', path: %2$s, targetRevision: main},
                  syncSource: {targetBranch: hydrated, path: %2$s}}""".formatted(url(), folder), automated);
    }

    /** Without {@code forceHttpBasicAuth}, Git starts Argo CD's program twice for each fetch, to ask for the login. */
    private void register(String type) {
        Cluster.create("secrets", "argocd", """
        {apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {argocd.argoproj.io/secret-type: %s}},
          stringData: {url: '%s', username: %s, password: '%s', insecure: 'true', forceHttpBasicAuth: 'true'}}
        """.formatted(
                        Lab.unique("config"), type, url(), GiteaRepository.USER, GiteaRepository.token()));
    }
}
