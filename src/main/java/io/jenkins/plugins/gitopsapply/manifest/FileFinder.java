package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds and reads the files that a path, a folder or a glob names. */
final class FileFinder {

    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern MANIFEST = Pattern.compile("(?i).*\\.(ya?ml|json)");

    private static final Pattern SKIPPED = Pattern.compile("\\..*|.*@tmp");

    private final Path directory;
    private final boolean confined;

    FileFinder(Path directory, boolean confined) {
        this.directory = directory.toAbsolutePath().normalize();
        this.confined = confined;
    }

    List<Path> find(String pattern) {
        try {
            Matcher wildcard = WILDCARD.matcher(pattern);
            boolean glob = wildcard.find() && !exists(pattern);
            List<Path> files = (glob ? glob(pattern, wildcard.start()) : plain(pattern))
                    .stream().filter(file -> !SavedReports.isPart(file)).toList();
            // A shell's own wildcards name reports and their folders too.
            if (files.isEmpty() && (glob || !SavedReports.isPartOrFolder(resolve(pattern)))) {
                throw Failure.invalid(
                        pattern + ": no manifest file matches.",
                        "Check the path, which is relative to " + directory + ".");
            }
            return files;
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw unreadable(pattern, e);
        }
    }

    private boolean exists(String name) {
        return (new File(name).isAbsolute() ? new File(name) : new File(directory.toFile(), name)).exists();
    }

    private List<Path> plain(String name) throws IOException {
        Path path = resolve(name);
        if (!Files.exists(path)) {
            throw Failure.invalid(
                    name + ": no such file or folder.", "Check the path, which is relative to " + directory + ".");
        }
        return Files.isDirectory(path)
                ? walk(path, file -> MANIFEST.matcher(file.toString()).matches())
                : List.of(path);
    }

    private List<Path> glob(String pattern, int firstWildcard) throws IOException {
        int split = pattern.lastIndexOf('/', firstWildcard) + 1;
        Path base = resolve(pattern.substring(0, split));
        String rest = pattern.substring(split);
        // As in a shell, **/ also stands for no folder at all.
        PathMatcher deep = base.getFileSystem().getPathMatcher("glob:" + rest);
        PathMatcher flat = base.getFileSystem().getPathMatcher("glob:" + rest.replace("**/", ""));
        return Files.isDirectory(base) ? walk(base, file -> deep.matches(file) || flat.matches(file)) : List.of();
    }

    /**
     * Skips hidden files and folders, such as {@code .git} and editors' backups, and the folders in which
     * Jenkins keeps a step's scripts and secret files.
     */
    private static List<Path> walk(Path base, Predicate<Path> wanted) throws IOException {
        Path real = base.toRealPath();
        try (Stream<Path> all = Files.walk(real)) {
            return all.filter(Files::isRegularFile)
                    .map(real::relativize)
                    .filter(file -> StreamSupport.stream(file.spliterator(), false)
                            .noneMatch(part -> SKIPPED.matcher(part.toString()).matches()))
                    .filter(wanted)
                    .sorted()
                    .map(base::resolve)
                    .toList();
        }
    }

    private Path resolve(String name) throws IOException {
        Path path = directory.resolve(name).normalize();
        confine(name, path);
        return path;
    }

    private void confine(String name, Path path) throws IOException {
        if (confined
                && (!path.startsWith(directory)
                        || (Files.exists(path) && !path.toRealPath().startsWith(directory.toRealPath())))) {
            throw Failure.invalid(
                    name + ": this is outside the current directory.", "Copy it into the workspace, or use dir().");
        }
    }

    InputText read(Path file) {
        String name = (file.startsWith(directory) ? directory.relativize(file) : file)
                .toString()
                .replace(File.separatorChar, '/');
        try {
            confine(name, file);
            if (!Files.isRegularFile(file)) {
                throw Failure.invalid(name + ": this is not a regular file.", "Save its content in a regular file.");
            }
            return InputText.decode(name, InputLimit.FILE.read(name, file));
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    private static Failure unreadable(String name, Exception e) {
        String why = e instanceof AccessDeniedException
                ? "permission denied"
                : String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        return Failure.invalid(name + ": cannot be read: " + why + ".", "Check the path and its permissions.")
                .causedBy(e);
    }
}
