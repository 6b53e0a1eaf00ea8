package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What previews have shown of sources whose commits a plan could not name. It is the third part of that plan's digest,
 * which begins with a letter for the way to find it again.
 *
 * @param evidence for each object, a text that changes when its source does
 */
@Restricted(NoExternalUse.class)
public record PreviewedContents(Kind kind, Map<Subject, String> evidence) {

    private static final String SUFFIX = "-[cm][0-9a-f]{20}";

    public PreviewedContents {
        evidence = Map.copyOf(evidence);
    }

    /** What the third part of this digest was computed from. */
    public static Kind kindOf(String digest) {
        String suffix = digest.substring(withoutSuffix(digest).length());
        return Stream.of(Kind.COMMITS, Kind.MANIFESTS)
                .filter(kind -> suffix.startsWith(kind.prefix))
                .findFirst()
                .orElse(Kind.NONE);
    }

    static String withoutSuffix(String digest) {
        return digest.replaceFirst(SUFFIX + "$", "");
    }

    List<Subject> subjects() {
        return evidence.keySet().stream()
                .sorted(Comparator.comparing(Subject::toString))
                .toList();
    }

    String suffix() {
        ObjectNode all = Json.object();
        evidence.forEach((subject, text) -> all.put(subject.toString(), text));
        return evidence.isEmpty() ? "" : kind.prefix + Digest.fingerprint(all);
    }

    public enum Kind {
        NONE(""),
        /** The commits that temporary copies were compared at. */
        COMMITS("-c"),
        /** Fingerprints of the rendered manifests. */
        MANIFESTS("-m");

        private final String prefix;

        Kind(String prefix) {
            this.prefix = prefix;
        }
    }
}
