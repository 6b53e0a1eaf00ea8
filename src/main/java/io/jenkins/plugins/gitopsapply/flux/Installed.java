package io.jenkins.plugins.gitopsapply.flux;

import io.jenkins.plugins.gitopsapply.flux.render.Labels;
import io.jenkins.plugins.gitopsapply.kube.Resource;
import java.util.List;
import java.util.stream.Stream;

/** Finds the objects of the Flux in one namespace by their labels. */
record Installed(LiveCluster live, String namespace) {
    static final String FLUX = Labels.PART_OF + "=flux";

    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    List<LiveObject> controllers() {
        return live.objects(Kinds.DEPLOYMENT, Kinds.DEPLOYMENTS.in(namespace), FLUX);
    }

    /** All but the controllers, the definitions and the namespace. */
    List<LiveObject> support() {
        String own = FLUX + "," + Labels.INSTANCE + "=" + namespace;
        return Stream.of(
                        live.objects("Service", new Resource("v1", "services", namespace), FLUX),
                        live.objects("ServiceAccount", new Resource("v1", "serviceaccounts", namespace), FLUX),
                        live.objects("ResourceQuota", new Resource("v1", "resourcequotas", namespace), FLUX),
                        live.objects(
                                "NetworkPolicy",
                                new Resource("networking.k8s.io/v1", "networkpolicies", namespace),
                                FLUX),
                        live.objects("ClusterRoleBinding", Resource.of(RBAC, "clusterrolebindings"), own),
                        live.objects("ClusterRole", Resource.of(RBAC, "clusterroles"), own))
                .flatMap(List::stream)
                .toList();
    }

    List<LiveObject> definitions() {
        return live.objects(Kinds.DEFINITION, Kinds.DEFINITIONS, FLUX);
    }

    /** The controllers of Flux in other namespaces, with which the definitions are shared. */
    List<LiveObject> neighbours() {
        return live.objects(Kinds.DEPLOYMENT, Kinds.DEPLOYMENTS, FLUX).stream()
                .filter(controller -> !namespace.equals(controller.subject().namespace()))
                .toList();
    }
}
