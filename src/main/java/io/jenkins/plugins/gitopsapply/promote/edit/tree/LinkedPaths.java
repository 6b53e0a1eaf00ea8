package io.jenkins.plugins.gitopsapply.promote.edit.tree;

import io.jenkins.plugins.gitopsapply.InputLimit;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The paths by which a repository's symbolic links lead to its files. */
@Restricted(NoExternalUse.class)
public final class LinkedPaths {
    private final Map<String, String> written;
    /** The file or folder that each link ends at. */
    private final Map<String, String> targets = new HashMap<>();

    /** @param written each link's target as it is written, by the link's path */
    public LinkedPaths(Map<String, String> written) {
        this.written = Map.copyOf(written);
        written.keySet().forEach(link -> follow(link).ifPresent(target -> targets.put(link, target)));
    }

    /** These paths, and all others that lead to the same files; empty where those are too many to list. */
    public Optional<Set<String>> leadingTo(List<String> files) {
        var all = new HashSet<>(files);
        var pending = new ArrayDeque<>(files);
        while (!pending.isEmpty()) {
            String path = pending.remove();
            for (Map.Entry<String, String> link : targets.entrySet()) {
                String target = link.getValue();
                if (path.equals(target) || RepositoryPaths.contains(target, path)) {
                    String other = link.getKey() + (target.isEmpty() ? "/" : "") + path.substring(target.length());
                    if (InputLimit.LINKS.isExceededBy(other.split("/", -1).length)
                            || InputLimit.LINKED_PATHS.isExceededBy((long) all.size() - files.size())) {
                        return Optional.empty();
                    }
                    if (all.add(other)) {
                        pending.add(other);
                    }
                }
            }
        }
        return Optional.of(all);
    }

    /** Empty for a link that leaves the repository, or never ends. */
    private Optional<String> follow(String link) {
        var remaining = new ArrayDeque<>(List.of(link.split("/", -1)));
        var reached = new ArrayDeque<String>();
        int followed = 0;
        while (!remaining.isEmpty()) {
            String name = remaining.removeFirst();
            if (name.equals("..") && reached.pollLast() == null) {
                return Optional.empty();
            }
            if (name.matches("\\.{0,2}")) {
                continue;
            }
            String target = written.get(RepositoryPaths.join(String.join("/", reached), name));
            if (target == null) {
                reached.add(name);
            } else if (target.startsWith("/") || InputLimit.LINKS.isExceededBy(++followed)) {
                return Optional.empty();
            } else {
                new ArrayDeque<>(List.of(target.split("/", -1)))
                        .descendingIterator()
                        .forEachRemaining(remaining::addFirst);
            }
        }
        return Optional.of(String.join("/", reached));
    }
}
