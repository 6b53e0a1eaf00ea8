package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The content of one commit.
 *
 * @param files the new text by path; an empty text deletes the file
 * @param premises other paths that the edit was worked out from
 */
public record CommitContent(Map<String, String> files, Set<String> premises, String message) {
    public CommitContent {
        files = Map.copyOf(files);
        premises = Set.copyOf(premises);
    }

    public boolean isIn(Snapshot snapshot) {
        return files.keySet().stream().allMatch(path -> isIn(snapshot, path));
    }

    private boolean isIn(Snapshot snapshot, String path) {
        String text = files.get(path);
        return text != null && Arrays.equals(snapshot.read(path).orElse(new byte[0]), text.getBytes(UTF_8));
    }

    /** A path that someone else has changed in a way that this edit did not reckon with. */
    Optional<String> conflict(Snapshot planned, Snapshot current) {
        return Stream.concat(files.keySet().stream(), premises.stream())
                .filter(path -> !isIn(current, path))
                .filter(path -> planned.differs(current, path))
                .sorted()
                .findFirst();
    }
}
