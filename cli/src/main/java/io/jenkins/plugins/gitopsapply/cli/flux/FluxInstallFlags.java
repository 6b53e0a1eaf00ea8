package io.jenkins.plugins.gitopsapply.cli.flux;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.flux.SyncSettings;
import io.jenkins.plugins.gitopsapply.flux.render.InstallOptions;
import io.jenkins.plugins.gitopsapply.flux.render.ReleaseSource;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags that say which Flux is installed, and what it syncs. */
final class FluxInstallFlags {
    @Option(names = "--path", paramLabel = "DIR", description = "The cluster's folder in the repository.")
    @Nullable
    String path;

    @Option(
            names = {"-v", "--version"},
            paramLabel = "VERSION",
            description = "Flux's version, or latest. Default: that of an export, or else v2.8.5.")
    @Nullable
    String version;

    @Option(
            names = "--manifests",
            paramLabel = "FILE_OR_URL",
            description =
                    "A release's archive or install.yaml, an export, or a mirror of the releases page (ending in a slash).")
    @Nullable
    String manifests;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Where Flux runs.")
    String namespace = InstallOptions.DEFAULT_NAMESPACE;

    @Option(
            names = "--components",
            split = ",",
            paramLabel = "NAME",
            defaultValue = InstallOptions.DEFAULT_COMPONENTS,
            description = "The controllers.")
    List<String> components = new ArrayList<>();

    @Option(
            names = "--components-extra",
            split = ",",
            paramLabel = "NAME",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "More controllers: image-reflector-controller, image-automation-controller, source-watcher.")
    List<String> componentsExtra = new ArrayList<>();

    @Option(names = "--registry", paramLabel = "HOST/PATH", description = "Where the controllers' images are.")
    String registry = InstallOptions.DEFAULT_REGISTRY;

    @Option(names = "--image-pull-secret", paramLabel = "NAME", description = "The Secret with which they are pulled.")
    @Nullable
    String imagePullSecret;

    @Option(
            names = "--registry-creds",
            paramLabel = "USER:PASSWORD",
            description = "The login to store in the image pull Secret. Default: $$REGISTRY_CREDS.")
    @Nullable
    String registryCredentials;

    @Option(names = "--cluster-domain", paramLabel = "DOMAIN", description = "The cluster's DNS domain.")
    String clusterDomain = InstallOptions.DEFAULT_CLUSTER_DOMAIN;

    @Option(names = "--log-level", paramLabel = "info|debug|error", description = "The controllers' log level.")
    String logLevel = InstallOptions.DEFAULT_LOG_LEVEL;

    @Option(
            names = "--network-policy",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Keep other namespaces away from the controllers.")
    boolean networkPolicy = true;

    @Option(
            names = "--watch-all-namespaces",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "With false, Flux watches only its own.")
    boolean watchAllNamespaces = true;

    @Option(
            names = "--toleration-keys",
            split = ",",
            paramLabel = "KEY",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Taints that the controllers tolerate.")
    List<String> tolerationKeys = new ArrayList<>();

    @Option(names = "--interval", paramLabel = "DURATION", description = "How often Flux fetches.")
    String interval = SyncSettings.DEFAULT_INTERVAL;

    @Option(names = "--secret-name", paramLabel = "NAME", description = "The Secret with which Flux fetches.")
    String secretName = SyncSettings.DEFAULT_SECRET_NAME;

    @Option(names = "--recurse-submodules", description = "Have Flux fetch submodules.")
    boolean recurseSubmodules;

    @Option(
            names = "--kustomization-override",
            paramLabel = "FILE",
            description = "Committed as kustomization.yaml, in place of any in Git.")
    @Nullable
    String kustomizationOverride;

    InstallOptions installation() {
        return new InstallOptions(
                namespace,
                Stream.concat(components.stream(), componentsExtra.stream()).toList(),
                registry,
                requireNonNullElse(imagePullSecret, ""),
                clusterDomain,
                logLevel,
                networkPolicy,
                watchAllNamespaces,
                tolerationKeys);
    }

    SyncSettings sync(ProcessEnvironment process) {
        String override =
                kustomizationOverride == null ? null : process.read("--kustomization-override", kustomizationOverride);
        return new SyncSettings(requireNonNullElse(path, ""), interval, secretName, recurseSubmodules, override);
    }

    ReleaseSource release(ProcessEnvironment process) {
        String cache = process.variable("XDG_CACHE_HOME")
                .or(() -> process.variable("HOME").map(home -> home + "/.cache"))
                .map(folder -> folder + "/gitops-apply/flux-releases")
                .orElse(null);
        HttpProxy proxy = HttpProxy.fromEnvironment(process.environment(), requireNonNullElse(manifests, "https://"));
        return new ReleaseSource(version, manifests, process.directory().toString(), cache, proxy);
    }

    GitCredential.@Nullable Password registryLogin(ProcessEnvironment process) {
        return Optional.ofNullable(registryCredentials)
                .or(() -> process.variable("REGISTRY_CREDS"))
                .map(text -> {
                    String[] parts = text.split(":", 2);
                    if (parts.length < 2) {
                        throw Failure.invalid("--registry-creds has no password.", "Write it as USER:PASSWORD.");
                    }
                    return new GitCredential.Password(parts[0], parts[1]);
                })
                .orElse(null);
    }
}
