package io.jenkins.plugins.gitopsapply.flux.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import java.io.Serializable;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Which of Flux's controllers run, and how.
 *
 * @param components in the order in which they are written
 * @param imagePullSecret empty for none
 */
@Restricted(NoExternalUse.class)
public record InstallOptions(
        String namespace,
        List<String> components,
        String registry,
        String imagePullSecret,
        String clusterDomain,
        String logLevel,
        boolean networkPolicy,
        boolean watchAllNamespaces,
        List<String> tolerationKeys)
        implements Serializable {
    public static final String DEFAULT_NAMESPACE = "flux-system";
    public static final String DEFAULT_COMPONENTS =
            "source-controller,kustomize-controller,helm-controller,notification-controller";
    public static final String DEFAULT_REGISTRY = "ghcr.io/fluxcd";
    public static final String DEFAULT_CLUSTER_DOMAIN = "cluster.local";
    public static final String DEFAULT_LOG_LEVEL = "info";
    public static final List<String> LOG_LEVELS = List.of(DEFAULT_LOG_LEVEL, "debug", "error");

    private static final List<String> REQUIRED = List.of("source-controller", "kustomize-controller");
    private static final List<String> KNOWN = List.of(
            (DEFAULT_COMPONENTS + ",image-reflector-controller,image-automation-controller,source-watcher").split(","));
    private static final String DOMAIN = Metadata.DNS_LABEL + "(\\." + Metadata.DNS_LABEL + "){0,20}";

    public InstallOptions {
        components = components.stream().map(String::strip).distinct().toList();
        tolerationKeys = tolerationKeys.stream().map(String::strip).toList();
    }

    public void check(Problems problems) {
        require(problems, "namespace", namespace, Metadata.DNS_LABEL, "flux-system");
        require(problems, "registry", registry, "[\\w.-]+(:\\d+)?(/[\\w.-]+){0,20}", "registry.example.com/fluxcd");
        require(problems, "clusterDomain", clusterDomain, DOMAIN, DEFAULT_CLUSTER_DOMAIN);
        if (!imagePullSecret.isEmpty()) {
            checkName(problems, "imagePullSecret", imagePullSecret);
        }
        tolerationKeys.forEach(key -> require(
                problems,
                "tolerationKeys",
                key,
                "(" + DOMAIN + "/)?[A-Za-z0-9][\\w.-]{0,62}",
                "example.com/dedicated"));
        if (!LOG_LEVELS.contains(logLevel)) {
            problems.add(argument("logLevel") + " \"" + logLevel + "\" is not valid. "
                    + NameSuggestions.suggest(logLevel, LOG_LEVELS));
        }
        components.stream()
                .filter(name -> !KNOWN.contains(name))
                .forEach(name -> problems.add(
                        "\"" + name + "\" in " + argument("components") + " or " + argument("componentsExtra")
                                + " is not a component of Flux. " + NameSuggestions.suggest(name, KNOWN)));
        REQUIRED.stream()
                .filter(name -> !components.contains(name))
                .forEach(name -> problems.add(
                        "Flux cannot sync without " + name + ". Add it to " + argument("components") + "."));
    }

    /** Whether a file of a release's archive is that of a controller which is left out, and so need not be parsed. */
    boolean leavesOut(String file) {
        String name = file.replaceAll(".*/|\\.yaml$", "");
        return KNOWN.contains(name) && !components.contains(name);
    }

    /** Checks the name of a Kubernetes object. */
    public static void checkName(Problems problems, String argumentName, String value) {
        require(problems, argumentName, value, DOMAIN, "my-secret");
    }

    private static void require(Problems problems, String argumentName, String value, String form, String example) {
        if (!value.matches(form)) {
            problems.add(argument(argumentName) + " \"" + value + "\" is not valid. Example: " + example + ".");
        }
    }
}
