package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.model.Item;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rename, a move or a deletion does to the full names in a server's {@code folders}.
 *
 * @param to null for a deletion
 */
record FolderMove(String from, @Nullable String to) {
    /** A deleted folder stays in the list under this mark, since an empty list would admit every job. */
    private static final String DELETED = " [deleted]";

    /** Whether a name in {@code folders} is that of the item, or of a folder around it. */
    static boolean covers(String limit, Item item) {
        return !limit.endsWith(DELETED) && isWithin(item.getFullName(), limit);
    }

    /** Says whether any of them has changed. */
    boolean applyTo(List<? extends ConfiguredServer> servers) {
        boolean changed = false;
        for (ConfiguredServer server : servers) {
            List<String> before = server.getFolders();
            server.renameFolders(this::apply);
            changed |= !before.equals(server.getFolders());
        }
        return changed;
    }

    String apply(String limit) {
        if (limit.endsWith(DELETED) || !isWithin(limit, from)) {
            return limit;
        }
        return to == null ? limit + DELETED : to + limit.substring(from.length());
    }

    private static boolean isWithin(String name, String folder) {
        return (name + "/").startsWith(folder + "/");
    }
}
