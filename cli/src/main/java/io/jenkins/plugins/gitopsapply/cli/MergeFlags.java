package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.merge.SourceOverrides;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change part of a live application, and roll the change back if it fails. */
final class MergeFlags {
    @Option(
            names = "--merge",
            description = "Merge the manifests into live applications, which keep their other fields.")
    boolean merge;

    @Option(
            names = "--name",
            paramLabel = "APP",
            description = "In place of --file: the application to merge --image, --helm-set and --revision into.")
    @Nullable
    String name;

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
    List<InputText> manifests(List<String> files) {
        var overrides = new SourceOverrides(images, helmParameters, revision, sourceName);
        if (name == null && overrides.isEmpty() && !files.isEmpty()) {
            return List.of();
        }
        if (name == null || overrides.isEmpty() || !files.isEmpty()) {
            throw Failure.invalid(
                    "The input is missing, or --file is mixed with --name, --image, --helm-set or --revision.",
                    "Give either --file, or --name with --image, --helm-set or --revision.");
        }
        return List.of(overrides.manifest("--name", name));
    }

    boolean merges() {
        return merge || name != null;
    }
}
