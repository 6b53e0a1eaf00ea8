package io.jenkins.plugins.gitopsapply.cli.input;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.merge.SourceOverrides;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Option;

/** The flags that change part of a live application, and roll the change back if it fails. */
@Restricted(NoExternalUse.class)
public final class MergeFlags {
    @Option(
            names = "--merge",
            description = "Merge the manifests into live applications, which keep their other fields.")
    boolean merge;

    @Option(
            names = "--name",
            paramLabel = "APP",
            description =
                    "In place of --file: the application to destroy, or to merge --image, --helm-set and --revision into.")
    @Nullable
    String name;

    @Option(names = "--kind", paramLabel = "app|proj|appset", description = "What destroy --name names. Default: app.")
    @Nullable
    String kind;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Set a Kustomize image, such as nginx:1.27. May be repeated.")
    List<String> images = new ArrayList<>();

    @Option(names = "--helm-set", paramLabel = "NAME=VALUE", description = "Set a Helm parameter. May be repeated.")
    Map<String, String> helmParameters = new LinkedHashMap<>();

    @Option(names = "--revision", paramLabel = "REVISION", description = "Set the targetRevision.")
    @Nullable
    String revision;

    @Option(names = "--source-name", paramLabel = "NAME", description = "Which of several sources those are for.")
    @Nullable
    String sourceName;

    @Option(
            names = "--rollback-on-failure",
            description = "Put the earlier source and commit back if the sync or wait fails. The run still fails.")
    boolean rollbackOnFailure;

    /** The manifest that the short forms stand for, if they were used in place of files. */
    public List<InputText> manifests(List<String> files, RunAction action) {
        var overrides = new SourceOverrides(images, helmParameters, revision, sourceName);
        if (action.destroys() && name != null && overrides.isEmpty() && files.isEmpty()) {
            return List.of(named(name));
        }
        if (kind != null) {
            throw Failure.invalid("--kind is only for destroy --name.", "Leave it out: a manifest names its own kind.");
        }
        if (name == null && overrides.isEmpty() && !files.isEmpty()) {
            return List.of();
        }
        if (name == null || overrides.isEmpty() || !files.isEmpty()) {
            throw Failure.invalid(
                    "The input is missing, or --file is mixed with --name, --image, --helm-set or --revision.",
                    action.destroys()
                            ? "Give either --file or --name."
                            : "Give either --file, or --name with --image, --helm-set or --revision.");
        }
        return List.of(overrides.manifest("--name", name));
    }

    private InputText named(String qualified) {
        String named =
                kind == null ? ArgoCdCrds.APPLICATION : ObjectKinds.named(kind).name();
        if (!List.of(ArgoCdCrds.APPLICATION, ArgoCdCrds.PROJECT, ArgoCdCrds.APPLICATION_SET)
                .contains(named)) {
            throw Failure.invalid("A " + named + " cannot be destroyed by its name.", "Give its manifest with --file.");
        }
        int slash = qualified.indexOf('/');
        return InputText.generated(
                "--name",
                Map.of(
                        "kind",
                        named,
                        "metadata",
                        Map.of(
                                "name",
                                qualified.substring(slash + 1),
                                "namespace",
                                qualified.substring(0, Math.max(0, slash)))));
    }

    public boolean rollsBack() {
        return rollbackOnFailure;
    }

    public boolean merges(RunAction action) {
        return merge || (name != null && !action.destroys());
    }
}
