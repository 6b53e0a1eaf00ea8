package io.jenkins.plugins.gitopsapply.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.render.Components;
import io.jenkins.plugins.gitopsapply.flux.render.InstallOptions;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What Flux syncs.
 *
 * @param path the cluster's folder in the repository; empty for the root
 * @param kustomization the text of {@code kustomization.yaml}; null leaves that file to Git
 */
@Restricted(NoExternalUse.class)
public record SyncSettings(
        String path,
        String interval,
        String secretName,
        boolean recurseSubmodules,
        @Nullable String kustomization) implements Serializable {
    public static final String DEFAULT_INTERVAL = "1m";
    public static final String DEFAULT_SECRET_NAME = "flux-system";

    public SyncSettings {
        path = clean(path);
    }

    public static String clean(String path) {
        return Stream.of(path.strip().split("/"))
                .filter(name -> !name.matches("\\.?"))
                .collect(joining("/"));
    }

    void check(Problems problems) {
        if (Stream.of(path.split("/")).anyMatch(name -> name.matches("(?is)\\.\\.|\\.git|.*[\\\\\\p{Cc}].*"))) {
            problems.add(argument("path") + " \"" + path
                    + "\" is not a valid folder in a repository. Example: clusters/prod.");
        }
        problems.collect(() -> Durations.require(argument("interval"), interval));
        InstallOptions.checkName(problems, "secretName", secretName);
    }

    public String folder(String namespace) {
        return clean(path + "/" + namespace);
    }

    /** The text of {@code gotk-sync.yaml}. */
    public String render(String namespace, GitUrl url, String branch, boolean gitHubApp) {
        ObjectNode source = FluxResources.object(FluxResources.SOURCES, "GitRepository", namespace, namespace);
        ObjectNode spec = source.putObject("spec").put("interval", goInterval()).put("url", url.toString());
        spec.putObject("ref").put("branch", branch);
        spec.putObject("secretRef").put("name", secretName);
        if (recurseSubmodules) {
            spec.put("recurseSubmodules", true);
        }
        if (gitHubApp) {
            spec.put("provider", "github");
        }
        ObjectNode root = FluxResources.object(FluxResources.KUSTOMIZATIONS, "Kustomization", namespace, namespace);
        root.putObject("spec")
                .put("interval", "10m0s")
                .put("path", "./" + path)
                .put("prune", true)
                .putObject("sourceRef")
                .put("kind", "GitRepository")
                .put("name", namespace);
        return Components.DO_NOT_EDIT + "---\n" + YamlText.of(Json.sorted(source)) + "---\n"
                + YamlText.of(Json.sorted(root));
    }

    /** Go prints every unit below the largest: {@code 1h0m0s}. */
    private String goInterval() {
        Duration length = Durations.require(argument("interval"), interval);
        if (length.toSeconds() == 0) {
            return Durations.format(length);
        }
        BigDecimal seconds = BigDecimal.valueOf(
                        length.minusMinutes(length.toMinutes()).toNanos(), 9)
                .stripTrailingZeros();
        return (length.toHours() > 0 ? length.toHours() + "h" : "")
                + (length.toMinutes() > 0 ? length.toMinutesPart() + "m" : "")
                + seconds.toPlainString() + "s";
    }
}
