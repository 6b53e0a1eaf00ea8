package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.lab.Lab;

/** Small manifests for tests. Arguments are the inside of YAML flow mappings. */
public final class Manifests {
    public static final String OPEN_PROJECT = "sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]";

    private Manifests() {}

    public static String project(String name, String spec) {
        return object("AppProject", name, "", spec);
    }

    public static String object(String kind, String name, String metadata, String spec) {
        return "apiVersion: argoproj.io/v1alpha1\nkind: %s\nmetadata: {name: %s, %s}\nspec: {%s}\n"
                .formatted(kind, name, metadata, spec);
    }

    /** An Application whose repository need not exist, to be applied without validation. */
    public static String application(String name, String metadata, String source, String spec) {
        return object(
                "Application",
                name,
                metadata,
                destination("default") + ", source: {" + nowhere() + ", " + source + "}, " + spec);
    }

    /** A spec whose syncs skip the check of each resource, for which Argo CD reads Kubernetes' whole schema every time. */
    public static String syncedQuickly(String spec) {
        String option = "syncPolicy: {syncOptions: [Validate=false], ";
        if (spec.contains("syncOptions")) {
            return spec;
        }
        return spec.contains("syncPolicy: {") ? spec.replace("syncPolicy: {", option) : option + "}, " + spec;
    }

    public static String nowhere() {
        return "repoURL: '" + Lab.setting("GIT") + "/none', path: app";
    }

    public static String destination(String namespace) {
        return "destination: {server: 'https://kubernetes.default.svc', namespace: " + namespace + "}";
    }

    public static String configMap(String name, String value) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: '%s'}}".formatted(name, value);
    }

    /** No Pod runs in the lab, so it stays Progressing until a test writes its status. */
    public static String deployment(String name) {
        return """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s}, spec: {selector: {matchLabels: {app: %1$s}},
                 template: {metadata: {labels: {app: %1$s}}, spec: {containers: [{name: main, image: example}]}}}}
                """.formatted(name);
    }

    /** It runs until a test writes its status. */
    public static String hook(String name, String phase) {
        return """
                {apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {argocd.argoproj.io/hook: %s}},
                 spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: example}]}}}}
                """.formatted(name, phase);
    }
}
