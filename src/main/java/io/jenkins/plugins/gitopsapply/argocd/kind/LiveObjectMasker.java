package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks a live object. Its status repeats the spec's sources, those of earlier deploys too, and may quote their values. */
record LiveObjectMasker(Secrets secrets) {
    private static final Pattern SOURCE = Pattern.compile("^/spec/sources?(/\\d+|\\[name=[^\\]]*])?");

    ObjectNode maskIn(ObjectNode object) {
        Optional<OwnershipRecord> record = OwnershipRecord.recordedOn(object);
        Set<String> everywhere = record.map(found -> secretPaths(found, object)).orElse(Set.of());
        ObjectNode masked = (ObjectNode) Redaction.of(object, secrets, everywhere);
        Stream.of("status", "operation")
                .filter(masked::has)
                .forEach(key -> masked.set(key, Json.mapText(masked.path(key), secrets::mask)));
        // The record only names paths, but its hash of a literal password would help to guess that.
        record.ifPresent(found -> masked.withObject("/metadata/annotations")
                .put(OwnershipRecord.ANNOTATION, found.withoutHashes().text()));
        return masked;
    }

    private static Set<String> secretPaths(OwnershipRecord record, ObjectNode object) {
        Map<String, JsonNode> leaves = Leaves.of(object);
        var secretPaths = new HashSet<String>();
        for (String path : record.everSecret()) {
            String ending = SOURCE.matcher(path).replaceFirst("");
            leaves.forEach((leaf, value) -> {
                if (leaf.endsWith(ending) && record.isSecret(path, value)) {
                    secretPaths.add(leaf);
                }
            });
        }
        return secretPaths;
    }
}
