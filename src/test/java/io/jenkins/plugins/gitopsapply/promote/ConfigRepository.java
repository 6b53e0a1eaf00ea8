package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A private Gitea repository that the lab's Argo CD may read, with a Kustomize base and an overlay for each environment. */
public final class ConfigRepository {
    public static final String WEB = "registry.example.com:5000/shop/web";
    public static final String WORKER = WEB + "-worker";

    private static final String COMMIT = """
            cd "$(mktemp -d -p "$HOME")"; git clone -q "$0" . 2>/dev/null; git checkout -q -B main
            while (($#)); do mkdir -p "$(dirname "$1")"; printf %s "$2" >"$1"; shift 2; done
            git add --all; git -c user.name=Someone -c user.email=someone@example.com commit -qm Change
            until git push -q origin main; do git -c user.name=x -c user.email=x@example.com pull -q --rebase origin main; done; git rev-parse HEAD
            """;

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

    public GiteaRepository gitea() {
        return gitea;
    }

    public String url() {
        return gitea.url();
    }

    /** Commits as someone else, and returns the commit. */
    public String commit(Map<String, String> files) {
        String withLogin = url().replace("://", "://" + GiteaRepository.USER + ":" + GiteaRepository.token() + "@");
        var command = new ArrayList<>(List.of("bash", "-ec", COMMIT, withLogin));
        files.forEach((path, text) -> command.addAll(List.of(path, text)));
        return Program.run(Map.of("GIT_SSL_CAINFO", Lab.setting("CA")), "", command)
                .succeeded()
                .strip();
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

    /** Lets Argo CD's commit server push. */
    public void allowHydration() {
        register("repository-write");
    }

    private void register(String type) {
        Cluster.create("secrets", "argocd", """
        {apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {argocd.argoproj.io/secret-type: %s}},
          stringData: {url: '%s', username: %s, password: '%s', insecure: 'true'}}
        """.formatted(
                        Lab.unique("config"), type, url(), GiteaRepository.USER, GiteaRepository.token()));
    }
}
