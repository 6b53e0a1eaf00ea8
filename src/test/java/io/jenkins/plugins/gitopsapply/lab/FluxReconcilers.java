package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Plays source-controller, kustomize-controller and helm-controller for the objects of one namespace, with the real git,
 * kustomize, helm and API server. As in their sources, an object is reconciled for a request, a new generation or a new
 * artifact. No interval passes, charts come from Git, and there are no health checks, hooks or pruning.
 */
final class FluxReconcilers {
    private static final String KUSTOMIZE = """
            cp -r "$0" "$0.build"; trap 'rm -rf "$0.build"' EXIT; cd "$0.build/$1"
            [[ -f kustomization.yaml ]] || kustomize create --autodetect --recursive
            kustomize build .
            """;

    private final FluxNamespace namespace;

    /** The folder that each revision of a source or a chart is in. */
    private final Map<String, Path> artifacts = new HashMap<>();

    private final Map<String, String> lastInputs = new HashMap<>();

    FluxReconcilers(FluxNamespace namespace) {
        this.namespace = namespace;
    }

    void run() {
        each(FluxNamespace.REPOSITORIES, object -> "", this::fetch);
        each(FluxNamespace.KUSTOMIZATIONS, object -> revision(source(object)), this::apply);
        each(FluxNamespace.CHARTS, object -> revision(source(object)), this::packageChart);
        each(FluxNamespace.RELEASES, object -> revision(namespace.get("HelmChart", chartName(object))), this::release);
    }

    private void each(
            String collection, Function<JsonNode, String> artifact, BiConsumer<JsonNode, ObjectNode> reconcile) {
        for (JsonNode object : namespace.list(collection)) {
            String inputs = FluxControllers.requested(object) + " " + object.at("/metadata/generation") + " "
                    + artifact.apply(object);
            if (inputs.equals(lastInputs.put(collection + name(object), inputs))) {
                continue;
            }
            ObjectNode status = Json.object().put("lastHandledReconcileAt", FluxControllers.requested(object));
            if (!object.at("/spec/suspend").asBoolean()) {
                reconcile.accept(object, status);
                report(object, status);
            } else if (collection.equals(FluxNamespace.RELEASES)) {
                // helm-controller answers for a suspended release too, and leaves its conditions alone.
                report(object, status.set("observedGeneration", object.at("/metadata/generation")));
            }
        }
    }

    private void fetch(JsonNode source, ObjectNode status) {
        Program clone = FluxControllers.cloneSource(namespace.name(), source, ".");
        if (clone.exitCode() != 0) {
            setCondition(
                    source,
                    status,
                    "Ready",
                    "False",
                    "GitOperationFailed",
                    FluxControllers.cloneFailure(source, clone.errors()));
            return;
        }
        List<String> lines = clone.output().lines().toList();
        store(source, status, Json.text(source, "/spec/ref/branch") + "@sha1:" + lines.get(0), Path.of(lines.get(1)));
    }

    private void store(JsonNode object, ObjectNode status, String revision, Path folder) {
        artifacts.putIfAbsent(revision, folder);
        status.set("artifact", FluxControllers.artifact(revision));
        succeed(object, status, "Succeeded", "stored artifact for revision '" + revision + "'");
    }

    private void apply(JsonNode object, ObjectNode status) {
        String revision = revision(source(object));
        Path clone = artifacts.get(revision);
        if (clone == null) {
            setCondition(
                    object, status, "Ready", "False", "ArtifactFailed", "Source artifact not found, retrying in 30s");
            return;
        }
        for (JsonNode dependency : object.at("/spec/dependsOn")) {
            JsonNode other = namespace.get("Kustomization", Json.text(dependency, "/name"));
            if (!Conditions.holds(other, "Ready")
                    || !Json.text(other, "/status/lastAppliedRevision").equals(revision)) {
                setCondition(
                        object,
                        status,
                        "Ready",
                        "False",
                        "DependencyNotReady",
                        "dependency '" + namespace.name() + "/" + name(other) + "' revision is not up to date");
                return;
            }
        }
        ObjectNode started = Json.object().put("lastAttemptedRevision", revision);
        setCondition(object, started, "Ready", "Unknown", "Progressing", "Reconciliation in progress");
        report(object, started);
        Program build = Program.run("", "bash", "-ec", KUSTOMIZE, clone.toString(), Json.text(object, "/spec/path"));
        if (build.exitCode() != 0) {
            setCondition(object, status, "Ready", "False", "BuildFailed", "kustomize build failed: " + build.errors());
            return;
        }
        applyAs(object, build.output(), status)
                .ifPresentOrElse(
                        error -> setCondition(
                                object,
                                status,
                                "Ready",
                                "False",
                                "ReconciliationFailed",
                                "dry-run failed" + (error.contains("is invalid") ? " (Invalid)" : "") + ": " + error),
                        () -> succeed(
                                object,
                                status.put("lastAppliedRevision", revision),
                                "ReconciliationSucceeded",
                                "Applied revision: " + revision));
        status.set("history", history(object, Digest.sha256(build.output().getBytes(UTF_8)), revision, status));
    }

    /** An entry is replaced by a later revision with the same manifests and the same result. */
    private static ArrayNode history(JsonNode object, String digest, String revision, JsonNode status) {
        ObjectNode latest = Json.object()
                .put("digest", "sha256:" + digest)
                .put("firstReconciled", FluxControllers.now())
                .put("lastReconciled", FluxControllers.now())
                .put("lastReconciledDuration", "1s")
                .put("lastReconciledStatus", Json.text(status, "/conditions/0/reason"))
                .put("totalReconciliations", 1);
        latest.putObject("metadata").put("revision", revision);
        ArrayNode entries = Json.array().add(latest);
        Json.items(object.at("/status/history"))
                .filter(entry -> Stream.of("digest", "lastReconciledStatus")
                        .anyMatch(key -> !entry.path(key).equals(latest.path(key))))
                .limit(4)
                .forEach(entries::add);
        return entries;
    }

    /** With the default strategy the revision is the chart's version, so the artifact is not built again for other changes. */
    private void packageChart(JsonNode chart, ObjectNode status) {
        String revision = revision(source(chart));
        Path folder = requireNonNull(artifacts.get(revision)).resolve(Json.text(chart, "/spec/chart"));
        String version = Json.text(
                Cluster.tree(Program.run("", "helm", "show", "chart", folder.toString())
                        .succeeded()),
                "/version");
        boolean byRevision = Json.text(chart, "/spec/reconcileStrategy").equals("Revision");
        int commit = revision.indexOf(':') + 1;
        status.put("observedSourceArtifactRevision", revision);
        store(chart, status, version + (byRevision ? "+" + revision.substring(commit, commit + 12) : ""), folder);
    }

    private void release(JsonNode release, ObjectNode status) {
        JsonNode chart = namespace.get("HelmChart", chartName(release));
        if (chart.isMissingNode()) {
            namespace.create(
                    "HelmChart",
                    chartName(release),
                    release.at("/spec/chart/spec")
                            .<ObjectNode>deepCopy()
                            .put("interval", "1h")
                            .toString());
        }
        status.put("helmChart", namespace.name() + "/" + chartName(release));
        Path folder = artifacts.get(revision(chart));
        if (folder == null) {
            setCondition(
                    release,
                    status,
                    "Ready",
                    "False",
                    "SourceNotReady",
                    "HelmChart is not ready: latest generation of object has not been reconciled");
            return;
        }
        boolean forced = takesOption(release, "forceAt", "lastHandledForceAt", status);
        boolean reset = takesOption(release, "resetAt", "lastHandledResetAt", status);
        String values = values(release).toString();
        String digest = "sha256:" + Digest.sha256(values.getBytes(UTF_8));
        boolean unchanged = digest.equals(Json.text(release, "/status/lastAttemptedConfigDigest"))
                && revision(chart).equals(Json.text(release, "/status/lastAttemptedRevision"))
                && release.at("/metadata/generation").equals(release.at("/status/lastAttemptedGeneration"));
        if (unchanged && !forced && !reset && Conditions.holds(release, "Stalled")) {
            return;
        }
        status.put("lastAttemptedRevision", revision(chart))
                .put("lastAttemptedConfigDigest", digest)
                .set("lastAttemptedGeneration", release.at("/metadata/generation"));
        Program template = Program.run(values, "helm", "template", name(release), folder.toString(), "--values", "-");
        Optional<String> error =
                template.exitCode() == 0 ? applyAs(release, template.output(), status) : Optional.of(template.errors());
        String what = " for release " + namespace.name() + "/" + name(release) + " with chart " + revision(chart);
        if (error.isEmpty()) {
            succeed(release, status, "UpgradeSucceeded", "Helm upgrade succeeded" + what);
            return;
        }
        status.set("observedGeneration", release.at("/metadata/generation"));
        setCondition(release, status, "Stalled", "True", "RetriesExceeded", "Failed to upgrade after 1 attempt(s)");
        setCondition(
                release, status, "Ready", "False", "UpgradeFailed", "Helm upgrade failed" + what + ": " + error.get());
    }

    /** Only top-level keys are merged. */
    private ObjectNode values(JsonNode release) {
        ObjectNode values = Json.object();
        for (JsonNode from : release.at("/spec/valuesFrom")) {
            boolean secret = Json.text(from, "/kind").equals("Secret");
            String text = Json.text(
                    FluxCluster.get("api/v1/namespaces/" + namespace.name() + (secret ? "/secrets/" : "/configmaps/")
                            + Json.text(from, "/name")),
                    "/data/values.yaml");
            values.setAll((ObjectNode)
                    Cluster.tree(secret ? new String(Base64.getDecoder().decode(text), UTF_8) : text));
        }
        release.at("/spec/values").properties().forEach(field -> values.set(field.getKey(), field.getValue()));
        return values;
    }

    /** An option counts once, and only with the value of the request itself. */
    private static boolean takesOption(JsonNode release, String annotation, String field, ObjectNode status) {
        String value = Json.text(release, "/metadata/annotations/reconcile.fluxcd.io~1" + annotation);
        status.put(field, value);
        return !value.equals(Json.text(release, "/status/" + field))
                && value.equals(FluxControllers.requested(release));
    }

    /** Labels the objects as their owner's and records its inventory. Returns the API server's refusal. */
    private Optional<String> applyAs(JsonNode owner, String manifests, ObjectNode status) {
        String group = Json.text(owner, "/apiVersion").replaceFirst("/.*", "");
        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        ArrayNode entries = Json.array();
        for (Document document : DocumentParser.parse(InputText.of("manifests", manifests))) {
            ObjectNode object = document.tree();
            object.withObject("/metadata/labels")
                    .put(group + "/name", name(owner))
                    .put(group + "/namespace", namespace.name());
            list.withArrayProperty("items").add(object);
            String apiVersion = Json.text(object, "/apiVersion");
            entries.addObject()
                    .put(
                            "id",
                            String.join(
                                    "_",
                                    namespace.name(),
                                    name(object),
                                    apiVersion.replaceFirst("/?[^/]+$", ""),
                                    Json.text(object, "/kind")))
                    .put("v", apiVersion.replaceFirst(".*/", ""));
        }
        Program applied = Program.run(
                Map.of("KUBECONFIG", Lab.setting("FLUX_KUBECONFIG")),
                list.toString(),
                List.of(
                        "kubectl",
                        "apply",
                        "--server-side",
                        "--force-conflicts",
                        "--validate=false",
                        "--field-manager=" + group,
                        "-n",
                        namespace.name(),
                        "-f",
                        "-"));
        if (applied.exitCode() != 0) {
            return Optional.of(applied.errors());
        }
        status.putObject("inventory").set("entries", entries);
        return Optional.empty();
    }

    private static void succeed(JsonNode object, ObjectNode status, String reason, String message) {
        status.set("observedGeneration", object.at("/metadata/generation"));
        setCondition(object, status, "Ready", "True", reason, message);
    }

    private static void setCondition(
            JsonNode object, ObjectNode status, String type, String value, String reason, String message) {
        status.withArrayProperty("conditions").add(FluxControllers.condition(object, type, value, reason, message));
    }

    private void report(JsonNode object, ObjectNode status) {
        namespace.patch(
                Json.text(object, "/kind"),
                name(object) + "/status",
                Json.object().set("status", status).toString());
    }

    private JsonNode source(JsonNode object) {
        return namespace.get("GitRepository", Json.text(object, "/spec/sourceRef/name"));
    }

    private String chartName(JsonNode release) {
        return namespace.name() + "-" + name(release);
    }

    private static String revision(JsonNode source) {
        return Json.text(source, "/status/artifact/revision");
    }

    private static String name(JsonNode object) {
        return Json.text(object, "/metadata/name");
    }
}
