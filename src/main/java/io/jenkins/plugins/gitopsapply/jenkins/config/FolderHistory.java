package io.jenkins.plugins.gitopsapply.jenkins.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;

/**
 * What has become of the folders that the global servers were limited to. Configuration as Code declares the old names
 * again at each start and reload, and must not hand a server to whichever folder has taken such a name since.
 */
final class FolderHistory {
    private static final Logger LOGGER = Logger.getLogger(FolderHistory.class.getName());

    private final List<Entry> entries = new ArrayList<>();

    /** Call it before the servers themselves follow the move. */
    void add(FolderMove move, List<ArgoCdServer> servers) {
        for (ArgoCdServer server : servers) {
            for (String limit : server.getFolders()) {
                if (!move.apply(limit).equals(limit) && find(server, limit).isEmpty()) {
                    entries.add(new Entry(server.getName(), limit));
                }
            }
        }
        entries.forEach(entry -> entry.current = move.apply(entry.current));
        entries.removeIf(entry -> entry.current.equals(entry.former));
    }

    /**
     * Gives newly declared servers the present names of their folders. A former name that is no longer declared is
     * forgotten, so declaring it again later means the folder that has it then.
     *
     * @param unchanged servers that have the present names already
     */
    void update(List<ArgoCdServer> declared, List<ArgoCdServer> unchanged) {
        entries.removeIf(entry -> !entry.isListed(declared, entry.former) && !entry.isListed(unchanged, entry.current));
        for (ArgoCdServer server : declared) {
            server.renameFolders(
                    limit -> find(server, limit).map(FolderHistory::warnOfMove).orElse(limit));
        }
    }

    private static String warnOfMove(Entry entry) {
        LOGGER.warning(() -> "The Argo CD server \"" + entry.server + "\" is declared for the folder \"" + entry.former
                + "\", which is now \"" + entry.current + "\". Update its `folders`.");
        return entry.current;
    }

    private Optional<Entry> find(ArgoCdServer server, String former) {
        return entries.stream()
                .filter(entry -> entry.server.equals(server.getName()) && entry.former.equals(former))
                .findFirst();
    }

    /** XStream cannot load a record. */
    private static final class Entry {
        private final String server;
        private final String former;
        private String current;

        Entry(String server, String former) {
            this.server = server;
            this.former = former;
            this.current = former;
        }

        boolean isListed(List<ArgoCdServer> servers, String name) {
            return servers.stream()
                    .anyMatch(each ->
                            each.getName().equals(server) && each.getFolders().contains(name));
        }
    }
}
