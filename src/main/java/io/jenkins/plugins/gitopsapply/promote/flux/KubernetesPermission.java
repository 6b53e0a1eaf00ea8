package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Something that a wait needs the Kubernetes account to be allowed.
 *
 * @param name empty for any object
 */
record KubernetesPermission(String verb, ApiResource resource, String name) {
    static KubernetesPermission on(String verb, FluxObject object) {
        return new KubernetesPermission(verb, object.resource(), object.name());
    }

    static Stream<KubernetesPermission> toReadWorkloads(FluxObject owner, JsonNode live) {
        return Workloads.kinds(owner, live).stream()
                .map(kind ->
                        new KubernetesPermission(Workloads.isFoundByLabel(owner, live) ? "list" : "get", kind, ""));
    }

    static List<KubernetesPermission> missing(
            List<KubernetesPermission> needed, Kubernetes kubernetes, RunContext context) {
        return Parallel.map(needed, each -> Optional.of(each).filter(any -> !each.isGranted(kubernetes, context)))
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    boolean isGranted(Kubernetes kubernetes, RunContext context) {
        return context.retry().call(() -> kubernetes.allows(verb, resource, name));
    }

    @Override
    public String toString() {
        return verb + " " + resource.plural() + " in the namespace " + resource.namespace();
    }
}
