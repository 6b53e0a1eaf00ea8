package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names one of Flux's objects. */
record FluxObject(String kind, String namespace, String name) {
    static final String HELM_RELEASE = "HelmRelease";
    static final String HELM_CHART = "HelmChart";

    private static final String SOURCE_API = FluxResources.SOURCES.apiVersion();
    private static final Map<String, ApiResource> KINDS = Map.of(
            FluxResources.KUSTOMIZATION,
            FluxResources.KUSTOMIZATIONS,
            FluxResources.SOURCE,
            FluxResources.SOURCES,
            HELM_RELEASE,
            ApiResource.of("helm.toolkit.fluxcd.io/v2", "helmreleases"),
            HELM_CHART,
            ApiResource.of(SOURCE_API, "helmcharts"),
            "HelmRepository",
            ApiResource.of(SOURCE_API, "helmrepositories"),
            "OCIRepository",
            ApiResource.of(SOURCE_API, "ocirepositories"),
            "Bucket",
            ApiResource.of(SOURCE_API, "buckets"),
            "ExternalArtifact",
            ApiResource.of(SOURCE_API, "externalartifacts"));

    private static final Pattern TARGET = Pattern.compile(
            "(?i:(kustomization|ks)|helmrelease|hr)/(" + Metadata.DNS_LABEL + ")/([a-z0-9][-.a-z0-9]*)");

    static FluxObject parseTarget(String argumentName, String text) {
        Matcher parts = TARGET.matcher(text);
        if (!parts.matches()) {
            throw Failure.invalid(
                    argument(argumentName) + " \"" + text + "\" does not name a Kustomization or a HelmRelease.",
                    "Write KIND/NAMESPACE/NAME, such as Kustomization/flux-system/web or HelmRelease/shop/web.");
        }
        return new FluxObject(
                parts.group(1) == null ? HELM_RELEASE : FluxResources.KUSTOMIZATION, parts.group(2), parts.group(3));
    }

    static FluxObject of(String kind, JsonNode object) {
        return new FluxObject(kind, Json.text(object, "/metadata/namespace"), FluxResources.name(object));
    }

    /** What a reference in an object names. Without a namespace, it is in that object's own. */
    static FluxObject referredTo(JsonNode object, String pointer) {
        JsonNode reference = object.at(pointer);
        String namespace = Json.text(reference, "/namespace");
        return new FluxObject(
                Json.text(reference, "/kind"),
                namespace.isEmpty() ? Json.text(object, "/metadata/namespace") : namespace,
                Json.text(reference, "/name"));
    }

    /** The Kustomization that applied an object. */
    static Optional<FluxObject> ownerOf(JsonNode object) {
        JsonNode labels = object.at("/metadata/labels");
        String prefix = FluxResources.KUSTOMIZATIONS.group();
        return Optional.of(new FluxObject(
                        FluxResources.KUSTOMIZATION,
                        labels.path(prefix + "/namespace").asText(),
                        labels.path(prefix + "/name").asText()))
                .filter(owner -> !owner.name.isEmpty() && !owner.namespace.isEmpty());
    }

    /** What a release takes its chart from: the object that it refers to, or the HelmChart that is made for it. */
    static FluxObject chartOf(JsonNode release) {
        if (release.at("/spec/chartRef").isObject()) {
            return referredTo(release, "/spec/chartRef");
        }
        FluxObject own = of(HELM_RELEASE, release);
        return new FluxObject(
                HELM_CHART,
                referredTo(release, "/spec/chart/spec/sourceRef").namespace,
                own.namespace + "-" + own.name);
    }

    boolean hasKind(String other) {
        return kind.equals(other);
    }

    ApiResource resource() {
        return Optional.ofNullable(KINDS.get(kind))
                .orElseThrow(() ->
                        new Failure(this + " is of a kind that is not supported.", "Use one of Flux's own sources."))
                .in(namespace);
    }

    /** A missing node where it does not exist. */
    JsonNode read(Kubernetes kubernetes) {
        return kubernetes.get(resource(), name).map(JsonNode.class::cast).orElse(MissingNode.getInstance());
    }

    Subject subject() {
        return new Subject(kind, name, namespace);
    }

    String describeCommand() {
        return "kubectl -n " + namespace + " describe " + resource().plural() + " " + name;
    }

    @Override
    public String toString() {
        return subject().toString();
    }
}
