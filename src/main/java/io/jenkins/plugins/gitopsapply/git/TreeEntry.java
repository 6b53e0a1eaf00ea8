package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.jspecify.annotations.Nullable;

/**
 * One name in a Git tree.
 *
 * @param raw the name with one character for each byte, so that a name in any encoding is kept as it is
 */
record TreeEntry(String raw, FileMode mode, ObjectId id) {
    static TreeEntry named(String name, FileMode mode, ObjectId id) {
        return new TreeEntry(new String(name.getBytes(UTF_8), StandardCharsets.ISO_8859_1), mode, id);
    }

    /** The entries of a tree; none for a null or zero id. */
    static List<TreeEntry> of(ObjectReader reader, @Nullable ObjectId tree) throws IOException {
        var entries = new ArrayList<TreeEntry>();
        if (tree != null && !tree.equals(ObjectId.zeroId())) {
            for (var parser = new CanonicalTreeParser(null, reader, tree); !parser.eof(); parser.next()) {
                var name = new byte[parser.getNameLength()];
                parser.getName(name, 0);
                entries.add(new TreeEntry(
                        new String(name, StandardCharsets.ISO_8859_1),
                        parser.getEntryFileMode(),
                        parser.getEntryObjectId()));
            }
        }
        return entries;
    }

    /** The tree with files written or deleted. Only the folders on the way are read. */
    static TreeFormatter edit(
            ObjectReader reader, ObjectInserter inserter, @Nullable ObjectId tree, Map<String, FileContent> files)
            throws IOException {
        var entries = new ArrayList<>(of(reader, tree));
        var folders = new TreeMap<String, Map<String, FileContent>>();
        for (Map.Entry<String, FileContent> file : files.entrySet()) {
            String[] parts = file.getKey().split("/", 2);
            if (parts.length == 2) {
                folders.computeIfAbsent(parts[0], name -> new TreeMap<>()).put(parts[1], file.getValue());
                continue;
            }
            FileMode old = remove(entries, parts[0]).map(TreeEntry::mode).orElse(FileMode.REGULAR_FILE);
            FileMode mode = file.getValue()
                    .executable()
                    .map(executable -> executable ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE)
                    .orElse(old);
            if (file.getValue().bytes().isPresent()) {
                ObjectId blob = inserter.insert(
                        Constants.OBJ_BLOB, file.getValue().bytes().orElseThrow());
                entries.add(named(parts[0], mode, blob));
            }
        }
        for (Map.Entry<String, Map<String, FileContent>> folder : folders.entrySet()) {
            ObjectId old = remove(entries, folder.getKey()).map(TreeEntry::id).orElse(null);
            TreeFormatter edited = edit(reader, inserter, old, folder.getValue());
            if (edited.toByteArray().length > 0) {
                entries.add(named(folder.getKey(), FileMode.TREE, inserter.insert(edited)));
            }
        }
        var formatter = new TreeFormatter();
        entries.stream()
                .sorted(Comparator.comparing(entry -> entry.isFolder() ? entry.raw + "/" : entry.raw))
                .forEach(entry ->
                        formatter.append(entry.raw.getBytes(StandardCharsets.ISO_8859_1), entry.mode, entry.id));
        return formatter;
    }

    private static Optional<TreeEntry> remove(List<TreeEntry> entries, String name) {
        Optional<TreeEntry> entry =
                entries.stream().filter(each -> each.name().equals(name)).findFirst();
        entry.ifPresent(entries::remove);
        return entry;
    }

    String name() {
        return new String(raw.getBytes(StandardCharsets.ISO_8859_1), UTF_8);
    }

    boolean isFolder() {
        return FileMode.TREE.equals(mode.getBits());
    }

    boolean isLink() {
        return FileMode.SYMLINK.equals(mode.getBits()) || FileMode.GITLINK.equals(mode.getBits());
    }
}
