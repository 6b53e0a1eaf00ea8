package io.jenkins.plugins.gitopsapply.flux.cluster;

import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds the objects of the Flux in one namespace by their labels. */
@Restricted(NoExternalUse.class)
public record InstalledObjects(LiveCluster live, String namespace) {
    public static final String FLUX = FluxLabels.PART_OF + "=flux";

    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    public List<LiveObject> controllers() {
        return live.objects(FluxResources.DEPLOYMENT, FluxResources.DEPLOYMENTS.in(namespace), FLUX);
    }

    /** All but the controllers, the definitions and the namespace. */
    public List<LiveObject> support() {
        String own = FLUX + "," + FluxLabels.INSTANCE + "=" + namespace;
        return Stream.of(
                        live.objects("Service", new ApiResource("v1", "services", namespace), FLUX),
                        live.objects("ServiceAccount", new ApiResource("v1", "serviceaccounts", namespace), FLUX),
                        live.objects("ResourceQuota", new ApiResource("v1", "resourcequotas", namespace), FLUX),
                        live.objects(
                                "NetworkPolicy",
                                new ApiResource("networking.k8s.io/v1", "networkpolicies", namespace),
                                FLUX),
                        live.objects("ClusterRoleBinding", ApiResource.of(RBAC, "clusterrolebindings"), own),
                        live.objects("ClusterRole", ApiResource.of(RBAC, "clusterroles"), own))
                .flatMap(List::stream)
                .toList();
    }

    public List<LiveObject> definitions() {
        return live.objects(FluxResources.DEFINITION, FluxResources.DEFINITIONS, FLUX);
    }

    /** The controllers of Flux in other namespaces, with which the definitions are shared. */
    public List<LiveObject> otherControllers() {
        return live.objects(FluxResources.DEPLOYMENT, FluxResources.DEPLOYMENTS, FLUX).stream()
                .filter(controller -> !namespace.equals(controller.subject().namespace()))
                .toList();
    }
}
