package io.jenkins.plugins.gitopsapply.promote.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Snapshots for tests, with their files as text. */
final class MemoryRepository {
    private MemoryRepository() {}

    static Snapshot of(Map<String, String> files) {
        return with(Snapshot.empty("main"), files);
    }

    static Snapshot with(Snapshot snapshot, Map<String, String> files) {
        return snapshot.with(CommitContent.ofTexts(files, "Edit").files());
    }

    static RepositoryEditor editor(Snapshot snapshot) {
        return new RepositoryEditor(snapshot, source -> Optional.empty());
    }

    static String text(Snapshot snapshot, String path) {
        return new String(snapshot.read(path).orElseThrow(), UTF_8);
    }

    static Snapshot restored(Snapshot current, Snapshot before, Snapshot after, List<ValueEdit> edits) {
        RepositoryEditor editor = editor(current);
        editor.restore(before, after, edits.stream().map(ValueEdit::location).toList());
        return current.with(editor.changedFiles());
    }
}
