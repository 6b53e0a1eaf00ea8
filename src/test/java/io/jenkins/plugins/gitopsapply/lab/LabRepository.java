package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Git repository that the lab's Argo CD can read, with the branch {@code main}. */
public final class LabRepository {
    private final String name = Lab.unique("repo");
    private final Path folder = Path.of(Lab.setting("DIR"), "git", name);

    public LabRepository() {
        Program.run("", "git", "init", "--quiet", "--initial-branch=main", folder.toString())
                .succeeded();
    }

    public String url() {
        return Lab.setting("GIT") + "/" + name;
    }

    /** Commits files, of which an empty one is deleted, and returns the commit. */
    public String commit(Map<String, String> files) {
        try {
            for (Map.Entry<String, String> file : files.entrySet()) {
                Path path = folder.resolve(file.getKey());
                Files.createDirectories(requireNonNull(path.getParent()));
                if (file.getValue().isEmpty()) {
                    Files.delete(path);
                } else {
                    Files.writeString(path, file.getValue());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        git("add", "--all");
        git(
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com",
                "commit",
                "--quiet",
                "--allow-empty",
                "-m",
                "Change");
        return git("rev-parse", "HEAD");
    }

    /** Commits the chart of {@code examples/web}, and returns the commit. */
    public String commitExample() throws IOException {
        var chart = new HashMap<String, String>();
        for (String file : List.of("web/Chart.yaml", "web/values.yaml", "web/templates/settings.yaml")) {
            chart.put(file, Files.readString(Path.of("examples", file)));
        }
        return commit(chart);
    }

    public String git(String... arguments) {
        List<String> command = Stream.concat(Stream.of("git", "-C", folder.toString()), Stream.of(arguments))
                .toList();
        return Program.run(Map.of(), "", command).succeeded().strip();
    }
}
