package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import hudson.Util;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.ApplyOperation;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.WorkspaceFiles;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.CredentialVariables;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.StepArguments;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** A step that plans, applies or destroys what manifests declare. */
@Restricted(NoExternalUse.class)
public abstract class ManifestStep extends ArgoCdStep {
    private static final long serialVersionUID = 1;

    private @Nullable String file;
    private @Nullable String yaml;
    private @Nullable Map<String, String> vars;
    private @Nullable Map<String, String> secretVars;
    private @Nullable List<String> ignore;
    private boolean adopt;
    private boolean strict;

    /** The one kind that this step is for; null for any. */
    abstract @Nullable String kind();

    /** The object that the step's own arguments describe, if they do. */
    abstract Optional<InputText> described();

    Map<ApplyOptions.Switch, Boolean> switches() {
        return new EnumMap<>(Map.of(ApplyOptions.Switch.ADOPT, adopt, ApplyOptions.Switch.STRICT, strict));
    }

    Optional<Boolean> cascade() {
        return Optional.empty();
    }

    List<String> paths() {
        return Stream.ofNullable(file).toList();
    }

    ApplyOptions settings() {
        return new ApplyOptions(
                ApplyOptions.on(switches()),
                deployOptions(),
                requireNonNullElse(ignore, List.of()),
                cascade().orElse(null));
    }

    @Override
    protected Operation operation(BuildContext build) {
        return new ApplyOperation(connection(build), input(build), kind(), settings());
    }

    private ManifestInput input(BuildContext build) {
        List<InputText> inline = Stream.concat(
                        Stream.ofNullable(yaml).map(text -> InputText.of("yaml", text)), described().stream())
                .toList();
        if (inline.size() + (paths().isEmpty() ? 0 : 1) != 1) {
            throw Failure.invalid(
                    "This step needs exactly one input.",
                    "Set one of " + argument("file") + ", " + argument("yaml") + " and "
                            + argument(kind() == null ? "files" : "name") + ".");
        }
        return new ManifestInput(
                WorkspaceFiles.of(build, paths()),
                inline,
                CredentialVariables.bind(
                        requireNonNullElse(vars, Map.of()),
                        requireNonNullElse(secretVars, Map.of()),
                        build.credentials()));
    }

    public @Nullable String getFile() {
        return file;
    }

    @DataBoundSetter
    public void setFile(@Nullable String file) {
        this.file = Util.fixEmptyAndTrim(file);
    }

    public @Nullable String getYaml() {
        return yaml;
    }

    @DataBoundSetter
    public void setYaml(@Nullable String yaml) {
        this.yaml = Util.fixEmpty(yaml);
    }

    public @Nullable Map<String, String> getVars() {
        return vars;
    }

    @DataBoundSetter
    public void setVars(@Nullable Map<String, String> vars) {
        this.vars = vars;
    }

    public @Nullable Map<String, String> getSecretVars() {
        return secretVars;
    }

    @DataBoundSetter
    public void setSecretVars(@Nullable Map<String, String> secretVars) {
        this.secretVars = secretVars;
    }

    public @Nullable List<String> getIgnore() {
        return ignore;
    }

    @DataBoundSetter
    public void setIgnore(String @Nullable [] ignore) {
        this.ignore = StepArguments.list(ignore);
    }

    public boolean isAdopt() {
        return adopt;
    }

    @DataBoundSetter
    public void setAdopt(boolean adopt) {
        this.adopt = adopt;
    }

    public boolean isStrict() {
        return strict;
    }

    @DataBoundSetter
    public void setStrict(boolean strict) {
        this.strict = strict;
    }

    public abstract static class ManifestStepDescriptor extends ArgoCdStepDescriptor {
        @POST
        public FormValidation doCheckVars(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "vars", value);
        }

        @POST
        public FormValidation doCheckSecretVars(@AncestorInPath @Nullable Item item, @QueryParameter String value) {
            return checkText(item, "secretVars", value);
        }
    }
}
