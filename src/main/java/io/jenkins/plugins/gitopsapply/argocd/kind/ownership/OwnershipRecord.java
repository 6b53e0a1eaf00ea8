package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The plugin's annotation on an object, in place of a state file: its owner, and the metadata keys that were declared, so that dropping one removes
 * it while other writers' keys stay. This is a stored format.
 *
 * @param secrets the {@link Leaves} that secret variables went into, so that their old values stay masked
 * @param formerSecrets those that a manifest has since given a plain value, each with the hash of that value
 */
@Restricted(NoExternalUse.class)
public record OwnershipRecord(
        @Nullable String owner,
        List<String> labels,
        List<String> annotations,
        List<String> finalizers,
        List<String> secrets,
        Map<String, String> formerSecrets) {
    public static final String ANNOTATION = "gitops-apply.jenkins.io/record";
    public static final OwnershipRecord NONE = new OwnershipRecord(null, List.of(), List.of(), List.of(), List.of());

    private static final int FORMAT_VERSION = 1;

    public OwnershipRecord(
            @Nullable String owner,
            List<String> labels,
            List<String> annotations,
            List<String> finalizers,
            List<String> secrets) {
        this(owner, labels, annotations, finalizers, secrets, Map.of());
    }

    public static Optional<OwnershipRecord> recordedOn(JsonNode object) {
        JsonNode stored = Json.parse(
                object.path("metadata").path("annotations").path(ANNOTATION).asText());
        if (!stored.has("formatVersion")) {
            return Optional.empty();
        }
        var former = new TreeMap<String, String>();
        stored.path("formerSecrets")
                .properties()
                .forEach(leaf -> former.put(leaf.getKey(), leaf.getValue().asText()));
        var record = new OwnershipRecord(
                stored.path("owner").textValue(),
                Json.strings(stored.path("labels")),
                Json.strings(stored.path("annotations")),
                Json.strings(stored.path("finalizers")),
                Json.strings(stored.path("secrets")),
                former);
        return Optional.of(former.isEmpty() ? record : record.withRestoredSecrets(object));
    }

    /** A leaf that no longer has its plain value, as after a rollback, may hold a secret again. */
    private OwnershipRecord withRestoredSecrets(JsonNode object) {
        List<String> restored = Leaves.of(object).entrySet().stream()
                .filter(leaf -> isSecret(leaf.getKey(), leaf.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        return plus(new OwnershipRecord(null, List.of(), List.of(), List.of(), restored));
    }

    public static OwnershipRecord declaredBy(Document document, @Nullable String owner) {
        JsonNode metadata = document.tree().path("metadata");
        return new OwnershipRecord(
                owner,
                sorted(Json.keys(metadata.path("labels"))),
                sorted(Json.keys(metadata.path("annotations"))),
                sorted(Json.strings(metadata.path("finalizers"))),
                document.secretPointers().stream()
                        .map(pointer -> Leaves.name(document.tree(), pointer))
                        .sorted()
                        .toList());
    }

    public String text() {
        ObjectNode stored = Json.object().put("formatVersion", FORMAT_VERSION).put("owner", owner);
        labels.forEach(stored.putArray("labels")::add);
        annotations.forEach(stored.putArray("annotations")::add);
        finalizers.forEach(stored.putArray("finalizers")::add);
        secrets.forEach(stored.putArray("secrets")::add);
        formerSecrets.forEach(
                (leaf, hash) -> stored.withObjectProperty("formerSecrets").put(leaf, hash));
        stored.properties()
                .removeIf(field -> field.getValue().isNull() || field.getValue().equals(Json.array()));
        return Json.write(stored);
    }

    public static Optional<String> ownerOf(JsonNode object) {
        return recordedOn(object).map(OwnershipRecord::owner);
    }

    /**
     * Keeps the secret leaves that a manifest has dropped or made plain: Argo CD's history holds their old values, and
     * a rollback restores them.
     */
    public OwnershipRecord withFormerSecrets(OwnershipRecord recorded, JsonNode manifest) {
        if (secrets.containsAll(recorded.everSecret())) {
            return this;
        }
        Map<String, JsonNode> declared = Leaves.of(manifest);
        var dropped = new ArrayList<String>();
        var plain = new TreeMap<String, String>();
        for (String leaf : recorded.everSecret()) {
            JsonNode value = declared.get(leaf);
            if (value == null) {
                dropped.add(leaf);
            } else if (!secrets.contains(leaf)) {
                plain.put(leaf, hash(value));
            }
        }
        return new OwnershipRecord(owner, labels, annotations, finalizers, union(secrets, dropped), plain);
    }

    public List<String> everSecret() {
        return union(secrets, List.copyOf(formerSecrets.keySet()));
    }

    /** Whether this value of a leaf, in the object or in its history, may be a secret. */
    public boolean isSecret(String leaf, JsonNode value) {
        String plain = formerSecrets.get(leaf);
        return secrets.contains(leaf) || (plain != null && !plain.equals(hash(value)));
    }

    private static String hash(JsonNode value) {
        return Digest.fingerprint(TextNode.valueOf(value.asText()));
    }

    public OwnershipRecord withoutHashes() {
        return new OwnershipRecord(owner, labels, annotations, finalizers, secrets);
    }

    /** The keys of both records. */
    public OwnershipRecord plus(OwnershipRecord other) {
        return new OwnershipRecord(
                owner,
                union(labels, other.labels),
                union(annotations, other.annotations),
                union(finalizers, other.finalizers),
                union(secrets, other.secrets),
                formerSecrets);
    }

    /** This record, with only those labels and annotations that the other has too. */
    public OwnershipRecord withKeysOnlyOf(OwnershipRecord other) {
        return new OwnershipRecord(
                owner,
                labels.stream().filter(other.labels::contains).toList(),
                annotations.stream().filter(other.annotations::contains).toList(),
                finalizers,
                secrets,
                formerSecrets);
    }

    private static List<String> sorted(List<String> keys) {
        return union(keys, List.of());
    }

    private static List<String> union(List<String> some, List<String> more) {
        if (some.isEmpty() && more.isEmpty()) {
            return List.of();
        }
        var all = new TreeSet<>(some);
        all.addAll(more);
        return List.copyOf(all);
    }

    /** The live labels, annotations and finalizers, with those of this record replaced by the declared ones. */
    public ObjectNode replace(JsonNode live, JsonNode declared) {
        ObjectNode metadata = Json.object();
        metadata.set("labels", copy(live.path("labels")).remove(labels).setAll(copy(declared.path("labels"))));
        metadata.set(
                "annotations",
                copy(live.path("annotations")).remove(annotations).setAll(copy(declared.path("annotations"))));
        List<String> wanted = Json.strings(declared.path("finalizers"));
        Stream<String> kept = Json.strings(live.path("finalizers")).stream()
                .filter(each -> wanted.contains(each) || !finalizers.contains(each));
        Stream.concat(kept, wanted.stream()).distinct().forEach(metadata.putArray("finalizers")::add);
        return metadata;
    }

    /** The part of the metadata that this record covers. */
    public ObjectNode ownedMetadata(JsonNode metadata) {
        ObjectNode ownedMetadata = Json.object();
        ownedMetadata.set("labels", copy(metadata.path("labels")).retain(labels));
        ownedMetadata.set("annotations", copy(metadata.path("annotations")).retain(annotations));
        finalizers.stream()
                .filter(Json.strings(metadata.path("finalizers"))::contains)
                .forEach(ownedMetadata.putArray("finalizers")::add);
        return SpecNormalizer.withoutZeros(ownedMetadata);
    }

    private static ObjectNode copy(JsonNode map) {
        return map instanceof ObjectNode object ? object.deepCopy() : Json.object();
    }
}
