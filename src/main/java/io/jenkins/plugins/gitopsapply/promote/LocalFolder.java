package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.promote.edit.WorkspaceFile;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A folder on the machine that reads it.
 *
 * @param directory what a relative path starts from
 * @param confined whether a folder outside that directory is refused
 */
@Restricted(NoExternalUse.class)
public record LocalFolder(String directory, boolean confined, String path) implements WorkspaceFolder {
    @Override
    public Map<String, WorkspaceFile> read() {
        try {
            Path folder = Path.of(directory).resolve(path).toRealPath();
            if (confined && !folder.startsWith(Path.of(directory).toRealPath())) {
                throw refusal("is outside the workspace", "Copy it into the workspace.");
            }
            Map<String, WorkspaceFile> files = Files.isDirectory(folder) ? read(folder) : Map.of();
            if (files.isEmpty()) {
                throw refusal(
                        "is not a folder with files, so the target's folder would be emptied",
                        "Check the step that renders the manifests.");
            }
            return files;
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw refusal("cannot be read", "Check its path, which starts from " + directory + ", and its permissions.")
                    .causedBy(e);
        }
    }

    private Map<String, WorkspaceFile> read(Path folder) throws IOException {
        var files = new TreeMap<String, WorkspaceFile>();
        long size = 0;
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(each -> !Files.isDirectory(each, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
                if (List.of(name.toLowerCase(Locale.ROOT).split("/")).contains(".git")) {
                    continue;
                }
                if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                    throw refusal("has the link or special file " + name, "Replace it with a plain file.");
                }
                byte[] content = InputLimit.FILE.read(name, file);
                size += content.length;
                if (InputLimit.TEXT.isExceededBy(size)) {
                    throw refusal("is larger than " + InputLimit.TEXT, "Check that it is the right folder.");
                }
                files.put(name, new WorkspaceFile(content, isExecutable(file)));
            }
        }
        return files;
    }

    /** Windows has no such mode, and calls every file executable. */
    private static boolean isExecutable(Path file) throws IOException {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix")
                && Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
    }

    private Failure refusal(String problem, String remedy) {
        return Failure.invalid(argument("files") + " \"" + path + "\" " + problem + ".", remedy);
    }
}
