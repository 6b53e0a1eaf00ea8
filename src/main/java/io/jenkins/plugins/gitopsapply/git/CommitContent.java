package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;

/**
 * What one commit changes.
 *
 * @param files the new text by path; an empty text deletes the file
 */
public record CommitContent(Map<String, String> files, String message) {
    public CommitContent {
        files = Map.copyOf(files);
    }

    /** Whether the snapshot already has all of these files as they should be. */
    public boolean isIn(Snapshot snapshot) {
        return files.keySet().stream().allMatch(path -> isIn(snapshot, path));
    }

    /** Whether this writes or deletes the file, and the snapshot already has it that way. */
    public boolean isIn(Snapshot snapshot, String path) {
        String text = files.get(path);
        return text != null
                && snapshot.read(path)
                        .map(bytes -> !text.isEmpty() && Arrays.equals(bytes, text.getBytes(UTF_8)))
                        .orElse(text.isEmpty());
    }
}
