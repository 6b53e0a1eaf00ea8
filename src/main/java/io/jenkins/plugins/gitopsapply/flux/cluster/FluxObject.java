package io.jenkins.plugins.gitopsapply.flux.cluster;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Names one of Flux's objects. */
@Restricted(NoExternalUse.class)
public record FluxObject(String kind, String namespace, String name) {
    public static final String HELM_RELEASE = "HelmRelease";
    public static final String HELM_CHART = "HelmChart";
    public static final String IMAGE_POLICY = "ImagePolicy";
    public static final String IMAGE_REPOSITORY = "ImageRepository";
    private static final String OCI_REPOSITORY = "OCIRepository";
    private static final String HELM_REPOSITORY = "HelmRepository";
    public static final String EXTERNAL_ARTIFACT = "ExternalArtifact";

    private static final String SOURCE_API = FluxResources.SOURCES.apiVersion();
    private static final String IMAGE_API = "image.toolkit.fluxcd.io/v1";
    private static final Map<String, ApiResource> KINDS = Map.ofEntries(
            entry(FluxResources.KUSTOMIZATION, FluxResources.KUSTOMIZATIONS),
            entry(HELM_RELEASE, ApiResource.of("helm.toolkit.fluxcd.io/v2", "helmreleases")),
            entry(FluxResources.SOURCE, FluxResources.SOURCES),
            entry(HELM_CHART, ApiResource.of(SOURCE_API, "helmcharts")),
            entry(HELM_REPOSITORY, ApiResource.of(SOURCE_API, "helmrepositories")),
            entry(OCI_REPOSITORY, ApiResource.of(SOURCE_API, "ocirepositories")),
            entry("Bucket", ApiResource.of(SOURCE_API, "buckets")),
            entry(EXTERNAL_ARTIFACT, ApiResource.of(SOURCE_API, "externalartifacts")),
            entry(IMAGE_REPOSITORY, ApiResource.of(IMAGE_API, "imagerepositories")),
            entry(IMAGE_POLICY, ApiResource.of(IMAGE_API, "imagepolicies")),
            entry("ImageUpdateAutomation", ApiResource.of(IMAGE_API, "imageupdateautomations")),
            entry("Receiver", ApiResource.of("notification.toolkit.fluxcd.io/v1", "receivers")));
    private static final Map<String, String> SHORT_KINDS =
            Map.of("ks", FluxResources.KUSTOMIZATION, "hr", HELM_RELEASE);
    private static final Pattern NAME = Pattern.compile("(\\w+)/(" + Metadata.DNS_LABEL + ")/([a-z0-9][-.a-z0-9]*)");

    /** The kinds that deploy workloads. */
    public static final List<String> DEPLOYING_KINDS = List.of(FluxResources.KUSTOMIZATION, HELM_RELEASE);

    public static FluxObject parseTarget(String argumentName, String text) {
        return parse(text)
                .filter(FluxObject::deploys)
                .orElseThrow(() -> Failure.invalid(
                        argument(argumentName) + " \"" + text + "\" does not name a Kustomization or a HelmRelease.",
                        "Write KIND/NAMESPACE/NAME, such as Kustomization/flux-system/web or HelmRelease/shop/web."));
    }

    public static FluxObject parseAny(String argumentName, String text) {
        return parse(text)
                .orElseThrow(() -> Failure.invalid(
                        argument(argumentName) + " \"" + text + "\" does not name a Flux object.",
                        "Write KIND/NAMESPACE/NAME, such as Kustomization/flux-system/web. The kinds are "
                                + String.join(", ", new TreeSet<>(KINDS.keySet())) + "."));
    }

    private static Optional<FluxObject> parse(String text) {
        Matcher parts = NAME.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String written = SHORT_KINDS.getOrDefault(parts.group(1).toLowerCase(Locale.ROOT), parts.group(1));
        return KINDS.keySet().stream()
                .filter(written::equalsIgnoreCase)
                .findFirst()
                .map(kind -> new FluxObject(kind, parts.group(2), parts.group(3)));
    }

    /** The objects of a kind that match a label selector, in one namespace or in all. */
    public static Stream<FluxObject> list(
            String kind, @Nullable String namespace, String selector, Kubernetes kubernetes) {
        return kubernetes.list(requireNonNull(KINDS.get(kind)).in(namespace), selector).stream()
                .map(object -> of(kind, object));
    }

    /** Empty for a subject of another kind than Flux's. */
    public static Optional<FluxObject> named(Subject subject) {
        return Optional.ofNullable(subject.namespace())
                .filter(any -> KINDS.containsKey(subject.kind()))
                .map(namespace -> new FluxObject(subject.kind(), namespace, subject.name()));
    }

    public static FluxObject of(String kind, JsonNode object) {
        return new FluxObject(kind, Json.text(object, "/metadata/namespace"), FluxResources.name(object));
    }

    /** What a reference in an object names. Without a namespace, it is in that object's own. */
    public static FluxObject referredTo(JsonNode object, String pointer) {
        return referredTo(object, pointer, Json.text(object, pointer + "/kind"));
    }

    /** The same, for a reference that leaves out the kind. */
    public static FluxObject referredTo(JsonNode object, String pointer, String kind) {
        JsonNode reference = object.at(pointer);
        String namespace = Json.text(reference, "/namespace");
        return new FluxObject(
                kind,
                namespace.isEmpty() ? Json.text(object, "/metadata/namespace") : namespace,
                Json.text(reference, "/name"));
    }

    /** What this object, as it was read, lists in {@code dependsOn}. */
    public Stream<FluxObject> dependencies(JsonNode live) {
        return IntStream.range(0, live.at("/spec/dependsOn").size())
                .mapToObj(index -> referredTo(live, "/spec/dependsOn/" + index, kind));
    }

    /** The Kustomization that applied an object. */
    public static Optional<FluxObject> ownerOf(JsonNode object) {
        JsonNode labels = object.at("/metadata/labels");
        String prefix = FluxResources.KUSTOMIZATIONS.group();
        return Optional.of(new FluxObject(
                        FluxResources.KUSTOMIZATION,
                        labels.path(prefix + "/namespace").asText(),
                        labels.path(prefix + "/name").asText()))
                .filter(owner -> !owner.name.isEmpty() && !owner.namespace.isEmpty());
    }

    /** What a release takes its chart from: the object that it refers to, or the HelmChart that is made for it. */
    public static FluxObject chartOf(JsonNode release) {
        if (release.at("/spec/chartRef").isObject()) {
            return referredTo(release, "/spec/chartRef");
        }
        FluxObject own = of(HELM_RELEASE, release);
        return new FluxObject(
                HELM_CHART,
                referredTo(release, "/spec/chart/spec/sourceRef").namespace,
                own.namespace + "-" + own.name);
    }

    public boolean hasKind(String other) {
        return kind.equals(other);
    }

    public boolean mayNameACommit() {
        return List.of(FluxResources.SOURCE, OCI_REPOSITORY, EXTERNAL_ARTIFACT).contains(kind);
    }

    public boolean deploys() {
        return DEPLOYING_KINDS.contains(kind);
    }

    /** No controller of Flux reconciles an external artifact or a Helm repository of the type oci. */
    public boolean takesRequests(JsonNode live) {
        return !hasKind(EXTERNAL_ARTIFACT)
                && !(hasKind(HELM_REPOSITORY) && Json.text(live, "/spec/type").equals("oci"));
    }

    public ApiResource resource() {
        return Optional.ofNullable(KINDS.get(kind))
                .orElseThrow(() ->
                        new Failure(this + " is of a kind that is not supported.", "Use one of Flux's own sources."))
                .in(namespace);
    }

    /** A missing node where it does not exist. */
    public JsonNode read(Kubernetes kubernetes) {
        return kubernetes.get(resource(), name).map(JsonNode.class::cast).orElse(MissingNode.getInstance());
    }

    public Subject subject() {
        return new Subject(kind, name, namespace);
    }

    public String resumeCommand() {
        return "kubectl -n " + namespace + " patch " + resource().plural() + " " + name
                + " --type=merge -p '{\"spec\":{\"suspend\":false}}'";
    }

    public String describeCommand() {
        return "kubectl -n " + namespace + " describe " + resource().plural() + " " + name;
    }

    @Override
    public String toString() {
        return subject().toString();
    }
}
