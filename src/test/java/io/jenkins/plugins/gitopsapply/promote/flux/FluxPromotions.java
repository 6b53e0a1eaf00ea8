package io.jenkins.plugins.gitopsapply.promote.flux;

import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.List;

/** What the tests of promotions to Flux share. */
final class FluxPromotions {
    private FluxPromotions() {}

    /** @param name as KIND/NAME */
    static FluxTargets target(FluxNamespace namespace, String name) {
        return target(FluxCluster.kubeconfig(), namespace, name);
    }

    static FluxTargets target(String kubeconfig, FluxNamespace namespace, String name) {
        return new FluxTargets(
                new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig)), null, null, null),
                "flux",
                List.of(name.replace("/", "/" + namespace.name() + "/")));
    }
}
