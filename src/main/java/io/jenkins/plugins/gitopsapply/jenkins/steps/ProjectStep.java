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

/** {@code argocdProject}. */
@Restricted(NoExternalUse.class)
public final class ProjectStep extends ManifestStep {
    private static final long serialVersionUID = 1;

    private @Nullable String name;
    private @Nullable Map<String, Object> spec;
    private @Nullable String description;
    private @Nullable List<String> sourceRepos;
    private @Nullable String destinationServer;
    private @Nullable List<String> destinationNamespaces;

    @DataBoundConstructor
    public ProjectStep() {}

    @Override
    String kind() {
        return ArgoCdCrds.PROJECT;
    }

    @Override
    Optional<InputText> described() {
        if (destinationServer != null && destinationNamespaces == null) {
            throw Failure.invalid(
                    argument("destinationServer") + " needs " + argument("destinationNamespaces") + ".",
                    "List the namespaces, or * for all.");
        }
        String cluster = requireNonNullElse(destinationServer, ServerInfo.IN_CLUSTER);
        return new InlineManifest()
                .with("description", description)
                .with("sourceRepos", sourceRepos)
                .with(
                        "destinations",
                        destinationNamespaces == null
                                ? null
                                : destinationNamespaces.stream()
                                        .map(each -> Map.of("server", cluster, "namespace", each))
                                        .toList())
                .manifest(name, null, spec);
    }

    public @Nullable String getName() {
        return name;
    }

    @DataBoundSetter
    public void setName(@Nullable String name) {
        this.name = Util.fixEmptyAndTrim(name);
    }

    public @Nullable Map<String, Object> getSpec() {
        return spec;
    }

    @DataBoundSetter
    public void setSpec(@Nullable Map<String, Object> spec) {
        this.spec = spec;
    }

    public @Nullable String getDescription() {
        return description;
    }

    @DataBoundSetter
    public void setDescription(@Nullable String description) {
        this.description = Util.fixEmptyAndTrim(description);
    }

    public @Nullable List<String> getSourceRepos() {
        return sourceRepos;
    }

    @DataBoundSetter
    public void setSourceRepos(String @Nullable [] sourceRepos) {
        this.sourceRepos = StepArguments.list(sourceRepos);
    }

    public @Nullable String getDestinationServer() {
        return destinationServer;
    }

    @DataBoundSetter
    public void setDestinationServer(@Nullable String destinationServer) {
        this.destinationServer = Util.fixEmptyAndTrim(destinationServer);
    }

    public @Nullable List<String> getDestinationNamespaces() {
        return destinationNamespaces;
    }

    @DataBoundSetter
    public void setDestinationNamespaces(String @Nullable [] destinationNamespaces) {
        this.destinationNamespaces = StepArguments.list(destinationNamespaces);
    }

    @Extension
    public static final class DescriptorImpl extends ManifestStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdProject";
        }

        @Override
        public String getDisplayName() {
            return "Plan or apply an Argo CD project";
        }

        @POST
        public FormValidation doCheckSpec(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "spec", value);
        }
    }
}
