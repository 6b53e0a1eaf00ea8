package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What one target reads from Git, and what its controller lays over that. */
@Restricted(NoExternalUse.class)
public final class SourceFiles {
    /** Exactly one of these is known: a folder, an Application, or a Flux Kustomization. */
    private final @Nullable String folder;

    private final @Nullable ApplicationSources application;
    private final JsonNode kustomization;
    private final JsonNode declared;
    private final boolean chartIsInSameRepository;

    private SourceFiles(
            @Nullable String folder,
            @Nullable ApplicationSources application,
            JsonNode kustomization,
            JsonNode declared,
            boolean chartIsInSameRepository) {
        this.folder = folder;
        this.application = application;
        this.kustomization = kustomization;
        this.declared = declared;
        this.chartIsInSameRepository = chartIsInSameRepository;
    }

    public static SourceFiles ofFolder(String folder) {
        JsonNode none = MissingNode.getInstance();
        return new SourceFiles(RepositoryPaths.require("", folder, argument("path")), null, none, none, false);
    }

    /** It never refuses. For an application that cannot be edited, {@link #editedSource} and the edits do. */
    public static SourceFiles ofApplication(JsonNode application, @Nullable String sourceName) {
        return of(new ApplicationSources(application, sourceName));
    }

    private static SourceFiles of(ApplicationSources sources) {
        return new SourceFiles(null, sources, MissingNode.getInstance(), MissingNode.getInstance(), false);
    }

    public static SourceFiles ofKustomization(JsonNode fluxKustomization) {
        return new SourceFiles(null, null, fluxKustomization, MissingNode.getInstance(), false);
    }

    public static SourceFiles ofHelmRelease(
            JsonNode release, JsonNode owningKustomization, boolean chartIsInSameRepository) {
        return new SourceFiles(
                null, null, owningKustomization, ofKind(ManifestObject.HELM_RELEASE, release), chartIsInSameRepository);
    }

    /** This target's manifest of one Application, for that application's chart version. */
    public SourceFiles declaring(JsonNode childApplication) {
        return new SourceFiles(
                folder, application, kustomization, ofKind(ArgoCdCrds.APPLICATION, childApplication), false);
    }

    /** The APIs leave the kind out of some answers. */
    private static JsonNode ofKind(String kind, JsonNode object) {
        return ((ObjectNode) object).deepCopy().put("kind", kind);
    }

    /** The source whose repository and branch get the commit; empty unless this is an Argo CD application. */
    public Optional<JsonNode> editedSource() {
        return application().map(sources -> sources.edited().value());
    }

    /**
     * One line that names the target within its repository. It is not the application's name, which may change, so
     * targets that read different files of one folder share it.
     */
    public String identity() {
        String detail = declared.isMissingNode()
                ? application().flatMap(ApplicationSources::lastValuesFile).orElse("")
                : ValueLocation.nameOf(declared);
        String name = folder().isEmpty() ? "." : folder();
        return (detail.isEmpty() ? name : name + " (" + detail + ")").replaceAll("\\p{Cc}", "?");
    }

    /** Whether a promotion of this target could set a value in the file. That of a mere folder may set any. */
    public boolean mayEdit(Snapshot snapshot, String file) {
        return isOnlyFolder() || reads(snapshot, file);
    }

    /** Whether the file could reach the render, if all of the target's Git sources are in this repository. */
    public boolean reads(Snapshot snapshot, String file) {
        return reads(snapshot, file, source -> true);
    }

    /** @param isInSnapshot whether a source of an Application names the snapshot's repository and branch */
    public boolean reads(Snapshot snapshot, String file, Predicate<JsonNode> isInSnapshot) {
        return readsAny(new RepositoryFiles(snapshot), Set.of(file), isInSnapshot, false);
    }

    /** See {@link ReachableFiles}. */
    boolean readsAny(RepositoryFiles files, Set<String> sought, Predicate<JsonNode> isInSnapshot, boolean needsProof) {
        Stream<SourceFiles> parts = application == null
                ? Stream.of(this)
                : application.each().stream().map(SourceFiles::of);
        return parts.anyMatch(part ->
                new ReachableFiles(new SourceFolder(files, part), isInSnapshot, sought, needsProof).mayContainAny());
    }

    /** The folder that {@code set} starts from. */
    String folder() {
        if (application != null) {
            return application.folder();
        }
        return folder != null
                ? folder
                : RepositoryPaths.require("", Json.text(kustomization, "/spec/path"), "The Kustomization's spec.path");
    }

    Optional<ApplicationSources> application() {
        return Optional.ofNullable(application);
    }

    /** The spec of the Flux Kustomization, which is missing for other targets. */
    LocatedValue fluxSpec() {
        return LocatedValue.ofObject("Flux Kustomization", kustomization).at("spec");
    }

    boolean isOnlyFolder() {
        return folder != null;
    }

    /** The live object whose manifest is the target, where that is not the whole folder. */
    Optional<JsonNode> declared() {
        return Optional.of(declared).filter(JsonNode::isObject);
    }

    /** The folder of a HelmRelease's chart, if it is in the same repository. */
    Optional<String> releaseChart() {
        return chartIsInSameRepository
                ? RepositoryPaths.resolve("", Json.text(declared, "/spec/chart/spec/chart"))
                : Optional.empty();
    }
}
