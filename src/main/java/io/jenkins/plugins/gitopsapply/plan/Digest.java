package io.jenkins.plugins.gitopsapply.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Names a plan as {@code GOAL-CHANGES}. The first half stays the same once the plan is applied, which tells "already
 * done" from "done differently". Both are made from masked values, so neither helps to guess a secret.
 * {@link PreviewedContents} may add a third part.
 */
@Restricted(NoExternalUse.class)
public final class Digest {
    private static final int HALF = 20;

    private Digest() {}

    static String ofGoal(String target, Stream<String> goal) {
        ArrayNode ends = Json.array().add(target);
        goal.sorted().forEach(ends::add);
        return fingerprint(ends) + "-";
    }

    static String ofChanges(List<Change> changes) {
        ArrayNode steps = Json.array();
        changes.stream()
                .filter(Change::differs)
                .map(Digest::fingerprintOf)
                .sorted()
                .forEach(steps::add);
        return fingerprint(steps);
    }

    private static String fingerprintOf(Change change) {
        ArrayNode parts = Json.array()
                .add(change.subject().toString())
                .add(change.action().word())
                .add(change.revision());
        change.fields()
                .forEach(field -> parts.add(field.path()).add(field.before()).add(field.after()));
        // A change to a text has no fields.
        return fingerprint(change.fields().isEmpty() ? parts.add(change.diff()) : parts);
    }

    public static boolean isWellFormed(String digest) {
        return PreviewedContents.withoutSuffix(digest).matches("[0-9a-f]{" + HALF + "}-[0-9a-f]{" + HALF + "}");
    }

    /** A short hash of a tree, whatever the order of its keys. */
    public static String fingerprint(JsonNode tree) {
        return sha256(Json.write(Json.sorted(tree)).getBytes(UTF_8)).substring(0, HALF);
    }

    public static String sha256(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
