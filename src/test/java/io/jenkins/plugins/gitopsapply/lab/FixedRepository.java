package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A repository of the lab's Git server whose name and commit ids are the same in every run. It starts empty. */
public final class FixedRepository {
    private static final String COMMIT = """
            cd "$0" && git init -q -b main --object-format=sha1 && git add --all &&
            GIT_AUTHOR_DATE=2025-01-01T00:00:00Z GIT_COMMITTER_DATE=2025-01-01T00:00:00Z \
              git -c user.name=test -c user.email=test@example.com commit -q -m Change &&
            git rev-parse HEAD
            """;

    private final Path folder;

    public FixedRepository(String name) {
        folder = Path.of(Lab.setting("DIR"), "git", name);
        Program.run("", "rm", "-rf", folder.toString()).succeeded();
    }

    /** Commits a mapping of paths to contents, and returns the commit. */
    public String commit(JsonNode files) throws IOException {
        for (Map.Entry<String, JsonNode> file : files.properties()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.writeString(path, file.getValue().asText());
        }
        return Program.run("", "bash", "-c", COMMIT, folder.toString())
                .succeeded()
                .strip();
    }
}
