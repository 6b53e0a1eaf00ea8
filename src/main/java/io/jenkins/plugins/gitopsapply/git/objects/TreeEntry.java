package io.jenkins.plugins.gitopsapply.git.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.git.FileContent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * One name in a Git tree.
 *
 * @param raw the name with one character for each byte, so that a name in any encoding is kept as it is
 */
@Restricted(NoExternalUse.class)
public record TreeEntry(String raw, FileMode mode, ObjectId id) {
    public static String raw(String name) {
        return new String(name.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
    }

    static Map<String, TreeEntry> of(ObjectReader reader, ObjectId tree) throws IOException {
        var entries = new LinkedHashMap<String, TreeEntry>();
        for (var parser = new CanonicalTreeParser(null, reader, tree); !parser.eof(); parser.next()) {
            var name = new byte[parser.getNameLength()];
            parser.getName(name, 0);
            var entry = new TreeEntry(
                    new String(name, StandardCharsets.ISO_8859_1),
                    parser.getEntryFileMode(),
                    parser.getEntryObjectId());
            entries.put(entry.raw, entry);
        }
        return entries;
    }

    /** The content of a tree with files written or deleted. Only the folders on the way are read. */
    public static byte[] edit(
            Function<ObjectId, Map<String, TreeEntry>> trees,
            ObjectId tree,
            Map<String, FileContent> files,
            NewObjects added) {
        var entries = new LinkedHashMap<>(trees.apply(tree));
        var folders = new TreeMap<String, Map<String, FileContent>>();
        var direct = new TreeMap<String, FileContent>();
        files.forEach((path, file) -> {
            String[] parts = path.split("/", 2);
            if (parts.length == 2) {
                folders.computeIfAbsent(raw(parts[0]), name -> new TreeMap<>()).put(parts[1], file);
            } else {
                direct.put(raw(path), file);
            }
        });
        // Deletions come first and new files last, so that a file can become a folder, and the reverse.
        direct.forEach((name, file) -> entries.computeIfPresent(
                name, (key, old) -> file.equals(FileContent.DELETED) && !old.isFolder() ? null : old));
        folders.forEach((name, below) -> {
            TreeEntry old = entries.get(name);
            boolean isFolder = old != null && old.isFolder();
            byte[] edited = edit(trees, old != null && isFolder ? old.id : ObjectId.zeroId(), below, added);
            if (edited.length > 0) {
                entries.put(name, new TreeEntry(name, FileMode.TREE, added.add(Constants.OBJ_TREE, edited)));
            } else if (isFolder) {
                entries.remove(name);
            }
        });
        direct.forEach((name, file) -> file.bytes().ifPresent(bytes -> {
            TreeEntry old = entries.get(name);
            boolean executable = file.executable().orElse(old != null && old.isExecutable());
            entries.put(
                    name,
                    new TreeEntry(
                            name,
                            executable ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE,
                            added.add(Constants.OBJ_BLOB, bytes)));
        }));
        var formatter = new TreeFormatter();
        entries.values().stream()
                .sorted(Comparator.comparing(entry -> entry.isFolder() ? entry.raw + "/" : entry.raw))
                .forEach(entry ->
                        formatter.append(entry.raw.getBytes(StandardCharsets.ISO_8859_1), entry.mode, entry.id));
        return formatter.toByteArray();
    }

    public String name() {
        return new String(raw.getBytes(StandardCharsets.ISO_8859_1), UTF_8);
    }

    public boolean isFolder() {
        return FileMode.TREE.equals(mode.getBits());
    }

    public boolean isExecutable() {
        return FileMode.EXECUTABLE_FILE.equals(mode.getBits());
    }

    public boolean isLink() {
        return FileMode.SYMLINK.equals(mode.getBits()) || FileMode.GITLINK.equals(mode.getBits());
    }
}
