package io.jenkins.plugins.gitopsapply.jenkins.steps;

import hudson.Extension;
import hudson.Util;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kinds;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code argocdApplication}. */
public final class ApplicationStep extends DeployStep {
    private static final long serialVersionUID = 1;

    private @Nullable String name;
    private @Nullable String namespace;
    private @Nullable Map<String, Object> spec;
    private @Nullable String project;
    private @Nullable String repoUrl;
    private @Nullable String path;
    private @Nullable String chart;
    private @Nullable String targetRevision;
    private @Nullable String destinationServer;
    private @Nullable String destinationNamespace;

    @DataBoundConstructor
    public ApplicationStep() {}

    @Override
    String kind() {
        return Kinds.APPLICATION;
    }

    @Override
    Optional<Text> described() {
        Described source = new Described()
                .with("repoURL", repoUrl)
                .with("path", path)
                .with("chart", chart)
                .with("targetRevision", targetRevision);
        Described destination = new Described()
                .with(
                        "server",
                        destinationServer == null && !source.isEmpty() ? Described.IN_CLUSTER : destinationServer)
                .with("namespace", destinationNamespace);
        return new Described()
                .with("project", project)
                .with("source", source)
                .with("destination", destination)
                .manifest(name, namespace, spec);
    }

    public @Nullable String getName() {
        return name;
    }

    @DataBoundSetter
    public void setName(@Nullable String name) {
        this.name = Util.fixEmptyAndTrim(name);
    }

    public @Nullable String getNamespace() {
        return namespace;
    }

    @DataBoundSetter
    public void setNamespace(@Nullable String namespace) {
        this.namespace = Util.fixEmptyAndTrim(namespace);
    }

    public @Nullable Map<String, Object> getSpec() {
        return spec;
    }

    @DataBoundSetter
    public void setSpec(@Nullable Map<String, Object> spec) {
        this.spec = spec;
    }

    public @Nullable String getProject() {
        return project;
    }

    @DataBoundSetter
    public void setProject(@Nullable String project) {
        this.project = Util.fixEmptyAndTrim(project);
    }

    public @Nullable String getRepoUrl() {
        return repoUrl;
    }

    @DataBoundSetter
    public void setRepoUrl(@Nullable String repoUrl) {
        this.repoUrl = Util.fixEmptyAndTrim(repoUrl);
    }

    public @Nullable String getPath() {
        return path;
    }

    @DataBoundSetter
    public void setPath(@Nullable String path) {
        this.path = Util.fixEmptyAndTrim(path);
    }

    public @Nullable String getChart() {
        return chart;
    }

    @DataBoundSetter
    public void setChart(@Nullable String chart) {
        this.chart = Util.fixEmptyAndTrim(chart);
    }

    public @Nullable String getTargetRevision() {
        return targetRevision;
    }

    @DataBoundSetter
    public void setTargetRevision(@Nullable String targetRevision) {
        this.targetRevision = Util.fixEmptyAndTrim(targetRevision);
    }

    public @Nullable String getDestinationServer() {
        return destinationServer;
    }

    @DataBoundSetter
    public void setDestinationServer(@Nullable String destinationServer) {
        this.destinationServer = Util.fixEmptyAndTrim(destinationServer);
    }

    public @Nullable String getDestinationNamespace() {
        return destinationNamespace;
    }

    @DataBoundSetter
    public void setDestinationNamespace(@Nullable String destinationNamespace) {
        this.destinationNamespace = Util.fixEmptyAndTrim(destinationNamespace);
    }

    @Extension
    public static final class DescriptorImpl extends DeployStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdApplication";
        }

        @Override
        public String getDisplayName() {
            return "Plan or apply an Argo CD application";
        }
    }
}
