package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Flux objects by name, or Kustomizations and HelmReleases by their labels.
 *
 * @param names each as KIND/NAMESPACE/NAME
 * @param namespace where the selector looks; null for all namespaces
 */
@Restricted(NoExternalUse.class)
public record FluxSelection(
        List<String> names,
        @Nullable String selector,
        @Nullable String namespace) implements Serializable {
    public FluxSelection {
        names = List.copyOf(names);
        names.forEach(text -> FluxObject.parseAny("name", text));
        if (names.isEmpty() == (selector == null) || (selector != null && selector.isBlank())) {
            throw Failure.invalid(
                    "A reconciliation needs either " + argument("name") + " or " + argument("selector") + ".",
                    "Name objects, such as Kustomization/flux-system/web, or pass labels, such as team=shop.");
        }
        if (namespace != null && (selector == null || !namespace.matches(Metadata.DNS_LABEL))) {
            throw Failure.invalid(
                    argument("namespace") + " must be the name of a namespace, and is only used with "
                            + argument("selector") + ".",
                    "For a named object, write KIND/NAMESPACE/NAME.");
        }
    }

    List<FluxObject> find(LiveCluster live) {
        if (selector == null) {
            return names.stream()
                    .map(text -> FluxObject.parseAny("name", text))
                    .distinct()
                    .toList();
        }
        String labels = new LabelSelector(selector).text();
        List<FluxObject> found = FluxObject.DEPLOYING_KINDS.stream()
                .flatMap(kind -> live.call(client -> FluxObject.list(kind, namespace, labels, client)))
                .toList();
        if (found.isEmpty()) {
            throw new Failure(
                    "No Kustomization or HelmRelease " + (namespace == null ? "" : "in " + namespace + " ")
                            + "has the labels " + labels + ".",
                    "Check them with: kubectl get kustomizations,helmreleases --all-namespaces --show-labels");
        }
        return found;
    }
}
