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
    void add(FolderMove move, List<? extends ConfiguredServer> servers) {
        for (ConfiguredServer server : servers) {
            for (String limit : server.getFolders()) {
                if (!move.apply(limit).equals(limit) && find(server, limit).isEmpty()) {
                    entries.add(new Entry(server.identity(), limit));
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
     * @param current servers that have the present names already
     */
    void update(List<? extends ConfiguredServer> servers, List<? extends ConfiguredServer> current) {
        List<? extends ConfiguredServer> declared =
                servers.stream().filter(server -> !current.contains(server)).toList();
        List<? extends ConfiguredServer> unchanged =
                servers.stream().filter(current::contains).toList();
        entries.removeIf(entry -> !entry.isListed(declared, entry.former) && !entry.isListed(unchanged, entry.current));
        for (ConfiguredServer server : declared) {
            server.renameFolders(limit ->
                    find(server, limit).map(entry -> warnOfMove(server, entry)).orElse(limit));
        }
    }

    private static String warnOfMove(ConfiguredServer server, Entry entry) {
        LOGGER.warning(() -> "The " + server.title() + " is declared for the folder \"" + entry.former
                + "\", which is now \"" + entry.current + "\". Update its `folders`.");
        return entry.current;
    }

    private Optional<Entry> find(ConfiguredServer server, String former) {
        return entries.stream()
                .filter(entry -> entry.server.equals(server.identity()) && entry.former.equals(former))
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

        boolean isListed(List<? extends ConfiguredServer> servers, String name) {
            return servers.stream()
                    .anyMatch(each ->
                            each.identity().equals(server) && each.getFolders().contains(name));
        }
    }
}
