package io.jenkins.plugins.gitopsapply.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FixedPort;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A plan that a release approved keeps its digest. Each file in {@code promised/1/plans} is a list of steps, which may
 * {@code commit} files, apply objects with {@code kubectl}, wait for an application, set the {@code manifest} in.yaml,
 * and {@code run} a command. That command is planned, must have the stored {@code digest}, and is then run with it.
 *
 * <p>To add a file, write {@code digest: unrecorded} and pass a release's jar as {@code -Dplans.recordWith=JAR}.
 */
class StoredPlansTest {
    private static final String RECORDER = System.getProperty("plans.recordWith", "");
    private static final String UNRECORDED = "unrecorded";
    private static final List<FixedPort> PORTS = new ArrayList<>();

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of(
            "ARGOCD_SERVER",
            "http://127.0.0.1:14080",
            "ARGOCD_AUTH_TOKEN",
            Lab.setting("CI_TOKEN"),
            "CLUSTER_TOKEN",
            Lab.setting("KUBERNETES_TOKEN"),
            "DATABASE",
            "a-planted-secret"));
    private final List<String> commonFlags = new ArrayList<>(List.of("--timeout=3m"));

    /** Digests cover the URLs of the server and of repositories. */
    @BeforeAll
    static void offerTheLabAtFixedAddresses() throws IOException {
        PORTS.add(new FixedPort(14080, "ARGOCD"));
        PORTS.add(new FixedPort(14300, "GITEA"));
        PORTS.add(new FixedPort(14418, "GIT"));
        PORTS.add(new FixedPort(14443, "KUBERNETES"));
        PORTS.add(new FixedPort(14444, "FLUX_KUBERNETES"));
        StoredPlanObjects.removeFromArgoCd();
    }

    @AfterAll
    static void cleanUp() throws IOException {
        try {
            StoredPlanObjects.removeFromArgoCd();
        } finally {
            while (!PORTS.isEmpty()) {
                PORTS.remove(PORTS.size() - 1).close();
            }
        }
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"helm", "kustomize", "sources", "owner", "existing", "remotes"})
    void argoCdPlansKeepTheirDigests(String scenario) throws IOException {
        replay(scenario);
    }

    @Test
    void argoCdTrustPlansKeepTheirDigests() throws IOException {
        // Removes what an interrupted run has left. A request past the engine could lose another test's entry.
        Files.writeString(
                folder.resolve("in.yaml"), Json.text(Cluster.tree(Promised.read("1/plans/trust.yaml")), "/0/manifest"));
        run("destroy -f in.yaml").succeeded();
        replay("trust");
    }

    @Test
    @ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
    void fluxPlansKeepTheirDigests() throws IOException {
        Files.writeString(
                folder.resolve("kubeconfig"),
                FluxCluster.kubeconfig().replace(Lab.setting("FLUX_KUBERNETES"), "https://127.0.0.1:14444"));
        environment.put("GIT_PASSWORD", GiteaRepository.token());
        commonFlags.addAll(List.of(
                "--kubeconfig=kubeconfig",
                "--url=https://localhost:14300/ops/promised-flux.git",
                "--ca-file=" + Lab.setting("CA"),
                "--version=v2.8.8",
                "--manifests=" + Lab.setting("FLUX_RELEASES"),
                "--components=source-controller,kustomize-controller",
                "--no-wait"));
        StoredPlanObjects.removeFlux(true);
        StoredPlanObjects.emptyFluxRepository();
        try {
            replay("flux");
        } finally {
            StoredPlanObjects.removeFlux(false);
        }
    }

    private void replay(String scenario) throws IOException {
        Path file = Promised.path("1/plans/" + scenario + ".yaml");
        Path repository = Path.of(Lab.setting("DIR"), "git", "promised-" + scenario);
        Program.run("", "rm", "-rf", repository.toString()).succeeded();
        for (JsonNode step : Cluster.tree(Files.readString(file))) {
            prepare(step, repository);
            if (step.has("run")) {
                check(Json.text(step, "/run"), Json.text(step, "/digest"), file);
            }
        }
    }

    private void prepare(JsonNode step, Path repository) throws IOException {
        if (step.has("commit")) {
            commit(repository, step.path("commit"));
        }
        if (step.has("kubectl")) {
            Program.run(Json.text(step, "/kubectl"), "kubectl", "create", "-f", "-")
                    .succeeded();
        }
        if (step.has("awaits")) {
            Lab.await("an application is not listed", () -> listed(Json.text(step, "/awaits")));
        }
        if (step.has("awaitsDeletion")) {
            Lab.await("an application is still listed", () -> !listed(Json.text(step, "/awaitsDeletion")));
        }
        if (step.has("manifest")) {
            Files.writeString(folder.resolve("in.yaml"), Json.text(step, "/manifest"));
        }
        if (step.has("prepare")) {
            run(Json.text(step, "/prepare")).succeeded();
        }
    }

    private void check(String command, String stored, Path file) throws IOException {
        String planning = command.replaceFirst("^(flux )?apply", "$1plan")
                .replaceFirst("^(flux )?destroy", "$1plan --destroy")
                .replaceFirst("^(sync|rollback)", "$1 --plan");
        Program plan = run(planning + " --output json");
        String digest = Json.text(Json.parse(plan.succeeded()), "/digest");
        if (stored.equals(UNRECORDED) && !RECORDER.isEmpty()) {
            Files.writeString(file, Files.readString(file).replaceFirst("digest: " + UNRECORDED, "digest: " + digest));
        } else {
            assertThat(digest).as("%s: %s%n%s", file, planning, plan.errors()).isEqualTo(stored);
        }
        run(command + " --expect-plan " + digest).succeeded();
    }

    private Program run(String command) {
        List<String> arguments = Stream.concat(Stream.of(command.split(" ")), commonFlags.stream())
                .toList();
        if (RECORDER.isEmpty()) {
            var terminal = new Terminal(folder);
            environment.forEach(terminal::set);
            return terminal.run(arguments.toArray(String[]::new));
        }
        var release =
                new ProcessBuilder("java", "-XX:TieredStopAtLevel=1", "-jar", RECORDER).directory(folder.toFile());
        release.command().addAll(arguments);
        release.environment().clear();
        release.environment().putAll(environment);
        return Program.run(release, "");
    }

    private static boolean listed(String application) {
        return !ManifestRun.asAdmin("GET", "applications?name=" + application, null)
                .path("items")
                .isEmpty();
    }

    /** With a fixed author and date, a commit has the same id in every run. */
    private static void commit(Path repository, JsonNode files) throws IOException {
        for (Map.Entry<String, JsonNode> file : files.properties()) {
            Path path = repository.resolve(file.getKey());
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.writeString(path, file.getValue().asText());
        }
        String script = """
                cd "$0" && git init -q -b main --object-format=sha1 && git add --all &&
                GIT_AUTHOR_DATE=2025-01-01T00:00:00Z GIT_COMMITTER_DATE=2025-01-01T00:00:00Z \
                git -c user.name=test -c user.email=test@example.com commit -q -m Change
                """;
        Program.run("", "bash", "-c", script, repository.toString()).succeeded();
    }
}
