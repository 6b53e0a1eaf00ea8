package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdInstallation;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Connections to the lab's Argo CD through its Kubernetes API. */
public final class Installations {
    private Installations() {}

    public static ArgoCdConnection core(String kubeconfig, @Nullable String namespace) {
        return through(kubeconfig, namespace, new ArgoCdLogin.CoreLogin(), false);
    }

    public static ArgoCdConnection through(
            String kubeconfig, @Nullable String namespace, ArgoCdLogin login, boolean awaitServer) {
        var access = new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig)), null, null, null);
        return new ArgoCdConnection(
                new Endpoint(ArgoCdConnection.UNEXPOSED_URL, Tls.DEFAULT, Map.of(), null),
                login,
                awaitServer,
                new ArgoCdInstallation(access, namespace, ArgoCdInstallation.DEFAULT_SERVER_NAME));
    }

    public static String administrator() {
        return Lab.read("kubeconfig");
    }

    /** The kubeconfig of a new service account that has only these RBAC rules, given as YAML, in one namespace. */
    public static String limitedTo(String namespace, String rules) {
        String name = Lab.unique("limited");
        Program.run("""
                ---
                {apiVersion: v1, kind: List, items: [
                  {apiVersion: v1, kind: ServiceAccount, metadata: {name: %1$s}},
                  {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %1$s}, rules: %3$s},
                  {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %1$s},
                    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s},
                    subjects: [{kind: ServiceAccount, name: %1$s, namespace: %2$s}]}]}
                """.formatted(name, namespace, rules), "kubectl", "create", "-n", namespace, "-f", "-")
                .succeeded();
        String token = Program.run("", "kubectl", "create", "token", name, "-n", namespace)
                .succeeded()
                .strip();
        return administrator().replace(Lab.setting("KUBERNETES_TOKEN"), token);
    }
}
