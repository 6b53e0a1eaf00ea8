package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import hudson.FilePath;
import hudson.Util;
import hudson.model.Computer;
import io.jenkins.plugins.gitopsapply.flux.render.InstallOptions;
import io.jenkins.plugins.gitopsapply.flux.render.ReleaseSource;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** The arguments of {@code fluxBootstrap} that say which Flux is installed. */
@Restricted(NoExternalUse.class)
public abstract class FluxInstallationStep extends FluxPullStep {
    private static final long serialVersionUID = 1;

    private @Nullable String version;
    private @Nullable String manifests;
    private @Nullable String namespace;
    private @Nullable List<String> components;
    private @Nullable List<String> componentsExtra;
    private @Nullable String registry;
    private @Nullable String imagePullSecret;
    private @Nullable String clusterDomain;
    private @Nullable String logLevel;
    private boolean networkPolicy = true;
    private boolean watchAllNamespaces = true;
    private @Nullable List<String> tolerationKeys;

    FluxInstallationStep(String url) {
        super(url);
    }

    final InstallOptions installation() {
        List<String> usual = requireNonNullElse(components, List.of(InstallOptions.DEFAULT_COMPONENTS.split(",")));
        return new InstallOptions(
                requireNonNullElse(namespace, InstallOptions.DEFAULT_NAMESPACE),
                Stream.concat(usual.stream(), Util.fixNull(componentsExtra).stream())
                        .toList(),
                requireNonNullElse(registry, InstallOptions.DEFAULT_REGISTRY),
                Util.fixNull(imagePullSecret),
                requireNonNullElse(clusterDomain, InstallOptions.DEFAULT_CLUSTER_DOMAIN),
                requireNonNullElse(logLevel, InstallOptions.DEFAULT_LOG_LEVEL),
                networkPolicy,
                watchAllNamespaces,
                Util.fixNull(tolerationKeys));
    }

    final ReleaseSource release(BuildContext build) {
        Optional<FilePath> workspace = Optional.ofNullable(build.workspace()).filter(path -> !build.onController());
        String cache = workspace
                .map(FilePath::toComputer)
                .map(Computer::getNode)
                .map(node -> node.getRootPath())
                .map(root -> root.child("caches/gitops-apply").getRemote())
                .orElse(null);
        return new ReleaseSource(
                version, manifests, workspace.map(FilePath::getRemote).orElse(null), cache, NetworkSettings.proxy());
    }

    public @Nullable String getVersion() {
        return version;
    }

    @DataBoundSetter
    public void setVersion(@Nullable String version) {
        this.version = Util.fixEmptyAndTrim(version);
    }

    public @Nullable String getManifests() {
        return manifests;
    }

    @DataBoundSetter
    public void setManifests(@Nullable String manifests) {
        this.manifests = Util.fixEmptyAndTrim(manifests);
    }

    public @Nullable String getNamespace() {
        return namespace;
    }

    @DataBoundSetter
    public void setNamespace(@Nullable String namespace) {
        this.namespace = Util.fixEmptyAndTrim(namespace);
    }

    public @Nullable List<String> getComponents() {
        return components;
    }

    @DataBoundSetter
    public void setComponents(String @Nullable [] components) {
        this.components = StepArguments.list(components);
    }

    public @Nullable List<String> getComponentsExtra() {
        return componentsExtra;
    }

    @DataBoundSetter
    public void setComponentsExtra(String @Nullable [] componentsExtra) {
        this.componentsExtra = StepArguments.list(componentsExtra);
    }

    public @Nullable String getRegistry() {
        return registry;
    }

    @DataBoundSetter
    public void setRegistry(@Nullable String registry) {
        this.registry = Util.fixEmptyAndTrim(registry);
    }

    public @Nullable String getImagePullSecret() {
        return imagePullSecret;
    }

    @DataBoundSetter
    public void setImagePullSecret(@Nullable String imagePullSecret) {
        this.imagePullSecret = Util.fixEmptyAndTrim(imagePullSecret);
    }

    public @Nullable String getClusterDomain() {
        return clusterDomain;
    }

    @DataBoundSetter
    public void setClusterDomain(@Nullable String clusterDomain) {
        this.clusterDomain = Util.fixEmptyAndTrim(clusterDomain);
    }

    public @Nullable String getLogLevel() {
        return logLevel;
    }

    @DataBoundSetter
    public void setLogLevel(@Nullable String logLevel) {
        this.logLevel = Util.fixEmptyAndTrim(logLevel);
    }

    public boolean isNetworkPolicy() {
        return networkPolicy;
    }

    @DataBoundSetter
    public void setNetworkPolicy(boolean networkPolicy) {
        this.networkPolicy = networkPolicy;
    }

    public boolean isWatchAllNamespaces() {
        return watchAllNamespaces;
    }

    @DataBoundSetter
    public void setWatchAllNamespaces(boolean watchAllNamespaces) {
        this.watchAllNamespaces = watchAllNamespaces;
    }

    public @Nullable List<String> getTolerationKeys() {
        return tolerationKeys;
    }

    @DataBoundSetter
    public void setTolerationKeys(String @Nullable [] tolerationKeys) {
        this.tolerationKeys = StepArguments.list(tolerationKeys);
    }
}
