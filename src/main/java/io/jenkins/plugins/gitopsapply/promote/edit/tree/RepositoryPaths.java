package io.jenkins.plugins.gitopsapply.promote.edit.tree;

import io.jenkins.plugins.gitopsapply.Failure;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Paths from the root of a repository, which is the empty path. */
@Restricted(NoExternalUse.class)
public final class RepositoryPaths {
    private RepositoryPaths() {}

    /** Empty for a URL, and for a path that leaves the repository. One that starts with a slash starts at the root. */
    public static Optional<String> resolve(String folder, String path) {
        if (path.contains("://") || path.contains("\0")) {
            return Optional.empty();
        }
        var names = new ArrayDeque<String>();
        for (String name : (path.startsWith("/") ? path : folder + "/" + path).split("/", -1)) {
            if (name.equalsIgnoreCase(".git") || (name.equals("..") && names.pollLast() == null)) {
                return Optional.empty();
            }
            if (!name.matches("\\.{0,2}")) {
                names.add(name);
            }
        }
        return Optional.of(String.join("/", names));
    }

    /** @param what how a message calls the path */
    public static String require(String folder, String path, String what) {
        return resolve(folder, path)
                .orElseThrow(() -> Failure.invalid(
                        what + " \"" + path + "\" is outside the repository's files.",
                        "Use a path that stays inside the repository, and out of .git."));
    }

    public static String join(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    public static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static boolean contains(String folder, String path) {
        return folder.isEmpty() || path.startsWith(folder + "/");
    }

    public static String describe(String folder) {
        return folder.isEmpty() ? "the repository's root" : folder;
    }

    /** @param star what a single {@code *} matches, as a regular expression */
    public static boolean matchesGlob(String glob, String star, String path) {
        String regex = Pattern.compile("\\*\\*/?|\\[!|.")
                .matcher(glob)
                .replaceAll(token -> Matcher.quoteReplacement(
                        switch (token.group()) {
                            case "**/" -> star.equals(".") ? ".*/" : "(?:.*/)?";
                            case "**" -> ".*";
                            case "*" -> star + "*";
                            case "?" -> star;
                            case "{" -> "(?:";
                            case "}" -> ")";
                            case "," -> "|";
                            case "[!" -> "[^";
                            case "[", "]", "-" -> token.group();
                            default -> Pattern.quote(token.group());
                        }));
        return matches(regex, path);
    }

    /** Text that is not a regular expression matches only itself. */
    public static boolean matches(String regex, String text) {
        try {
            return Pattern.matches(regex, text);
        } catch (PatternSyntaxException e) {
            return regex.equals(text);
        }
    }
}
