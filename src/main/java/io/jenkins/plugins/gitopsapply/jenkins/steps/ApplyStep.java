package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNullElse;

import hudson.Extension;
import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** {@code argocdApply}. */
@Restricted(NoExternalUse.class)
public final class ApplyStep extends DeployStep {
    private static final long serialVersionUID = 1;

    private @Nullable List<String> files;
    private @Nullable String owner;
    private boolean prune;
    private @Nullable Map<String, String> rename;
    private boolean releaseOwnership;
    private int maxDeletes = ApplyOptions.DEFAULT_MAX_DELETES;

    @DataBoundConstructor
    public ApplyStep() {}

    @Override
    @Nullable
    String kind() {
        return null;
    }

    @Override
    Optional<InputText> described() {
        return Optional.empty();
    }

    @Override
    List<String> paths() {
        return Stream.concat(super.paths().stream(), Stream.ofNullable(files).flatMap(List::stream))
                .toList();
    }

    @Override
    ApplyOptions settings() {
        Map<ApplyOptions.Switch, Boolean> switches = switches();
        switches.put(ApplyOptions.Switch.PRUNE, prune);
        switches.put(ApplyOptions.Switch.RELEASE_OWNERSHIP, releaseOwnership);
        return new ApplyOptions(
                ApplyOptions.on(switches),
                deployOptions(),
                requireNonNullElse(getIgnore(), List.of()),
                cascade().orElse(null),
                owner,
                maxDeletes,
                requireNonNullElse(rename, Map.of()));
    }

    public @Nullable List<String> getFiles() {
        return files;
    }

    @DataBoundSetter
    public void setFiles(String @Nullable [] files) {
        this.files = StepArguments.list(files);
    }

    public @Nullable String getOwner() {
        return owner;
    }

    @DataBoundSetter
    public void setOwner(@Nullable String owner) {
        this.owner = Util.fixEmptyAndTrim(owner);
    }

    public boolean isPrune() {
        return prune;
    }

    @DataBoundSetter
    public void setPrune(boolean prune) {
        this.prune = prune;
    }

    public @Nullable Map<String, String> getRename() {
        return rename;
    }

    @DataBoundSetter
    public void setRename(@Nullable Map<String, String> rename) {
        this.rename = rename;
    }

    public boolean isReleaseOwnership() {
        return releaseOwnership;
    }

    @DataBoundSetter
    public void setReleaseOwnership(boolean releaseOwnership) {
        this.releaseOwnership = releaseOwnership;
    }

    public int getMaxDeletes() {
        return maxDeletes;
    }

    @DataBoundSetter
    public void setMaxDeletes(int maxDeletes) {
        this.maxDeletes = maxDeletes;
    }

    @Extension
    public static final class DescriptorImpl extends DeployStepDescriptor {
        @Override
        public String getFunctionName() {
            return "argocdApply";
        }

        @Override
        public String getDisplayName() {
            return "Plan or apply any Argo CD configuration";
        }

        @POST
        public FormValidation doCheckRename(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "rename", value);
        }
    }
}
