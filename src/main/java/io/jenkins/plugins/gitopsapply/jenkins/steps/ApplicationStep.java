package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.merge.SourceOverrides;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.InlineManifest;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code argocdApplication}. */
@Restricted(NoExternalUse.class)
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
    private @Nullable List<String> image;
    private @Nullable Map<String, String> helmParameters;
    private @Nullable String revision;
    private @Nullable String sourceName;

    @DataBoundConstructor
    public ApplicationStep() {}

    @Override
    String kind() {
        return ArgoCdCrds.APPLICATION;
    }

    @Override
    boolean merges() {
        return super.merges() || !overrides().isEmpty();
    }

    private SourceOverrides overrides() {
        return new SourceOverrides(
                requireNonNullElse(image, List.of()),
                requireNonNullElse(helmParameters, Map.of()),
                revision,
                sourceName);
    }

    @Override
    Optional<InputText> described() {
        InlineManifest fields = fields();
        if (overrides().isEmpty()) {
            return fields.manifest(name, namespace, spec);
        }
        if (name == null || spec != null || !fields.isEmpty()) {
            throw Failure.invalid(
                    argument("image") + ", " + argument("helmParameters") + ", " + argument("revision") + " and "
                            + argument("sourceName") + " need " + argument("name")
                            + ", and cannot be combined with other fields of the application.",
                    "To change other fields too, put them all in " + argument("spec") + " or " + argument("yaml")
                            + ", and set " + argument("merge") + ".");
        }
        return Optional.of(
                overrides().manifest("the step's arguments", namespace == null ? name : namespace + "/" + name));
    }

    private InlineManifest fields() {
        InlineManifest source = new InlineManifest()
                .with("repoURL", repoUrl)
                .with("path", path)
                .with("chart", chart)
                .with("targetRevision", targetRevision);
        InlineManifest destination = new InlineManifest()
                .with(
                        "server",
                        destinationServer == null && !source.isEmpty() && !merges()
                                ? ServerInfo.IN_CLUSTER
                                : destinationServer)
                .with("namespace", destinationNamespace);
        return new InlineManifest()
                .with("project", project)
                .with("source", source)
                .with("destination", destination);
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

    public @Nullable List<String> getImage() {
        return image;
    }

    @DataBoundSetter
    public void setImage(String @Nullable [] image) {
        this.image = StepArguments.list(image);
    }

    public @Nullable Map<String, String> getHelmParameters() {
        return helmParameters;
    }

    @DataBoundSetter
    public void setHelmParameters(@Nullable Map<String, String> helmParameters) {
        this.helmParameters = helmParameters;
    }

    public @Nullable String getRevision() {
        return revision;
    }

    @DataBoundSetter
    public void setRevision(@Nullable String revision) {
        this.revision = Util.fixEmptyAndTrim(revision);
    }

    public @Nullable String getSourceName() {
        return sourceName;
    }

    @DataBoundSetter
    public void setSourceName(@Nullable String sourceName) {
        this.sourceName = Util.fixEmptyAndTrim(sourceName);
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

        @POST
        public FormValidation doCheckSpec(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "spec", value);
        }

        @POST
        public FormValidation doCheckHelmParameters(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "helmParameters", value);
        }
    }
}
