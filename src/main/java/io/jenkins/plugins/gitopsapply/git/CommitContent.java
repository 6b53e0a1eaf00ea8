package io.jenkins.plugins.gitopsapply.git;

import java.util.HashMap;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What one commit changes.
 *
 * @param files by path
 */
@Restricted(NoExternalUse.class)
public record CommitContent(Map<String, FileContent> files, String message) {
    public CommitContent {
        files = Map.copyOf(files);
    }

    /** Files that keep their modes. An empty text deletes the file. */
    public static CommitContent ofTexts(Map<String, String> texts, String message) {
        var files = new HashMap<String, FileContent>();
        texts.forEach(
                (path, text) -> files.put(path, text.isEmpty() ? FileContent.DELETED : FileContent.keepingMode(text)));
        return new CommitContent(files, message);
    }

    /** Whether the snapshot already has all of these files as they should be. */
    public boolean isIn(Snapshot snapshot) {
        return files.keySet().stream().allMatch(path -> isIn(snapshot, path));
    }

    /** Whether this writes or deletes the file, and the snapshot already has it that way. */
    public boolean isIn(Snapshot snapshot, String path) {
        FileContent file = files.get(path);
        return file != null && snapshot.has(path, file);
    }
}
