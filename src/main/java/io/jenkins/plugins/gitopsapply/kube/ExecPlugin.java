package io.jenkins.plugins.gitopsapply.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A kubeconfig's credential plugin, such as {@code aws eks get-token}. It runs with no shell, within the deadline. */
record ExecPlugin(List<String> command, LocalAccess localAccess, String installHint) implements KubeLogin {
    private static final Cache<ExecPlugin, Issued> ISSUED = new Cache<>(Duration.ofMinutes(10));
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);
    private static final int MAX_ERROR_LINES = 10;
    private static final String PRINT_ONE_CREDENTIAL =
            "It must print one ExecCredential as JSON, and nothing else, on standard output.";
    private static final String CONFIG_EXTENSION = "client.authentication.k8s.io/exec";
    private static final List<String> CLUSTER_SETTINGS =
            List.of("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression");

    static ExecPlugin of(KubeconfigEntry user, KubeconfigEntry cluster) {
        LocalAccess localAccess = user.localAccess("exec");
        var environment = new HashMap<>(localAccess.environment());
        user.node("exec/env").forEach(each -> environment.put(Json.text(each, "/name"), Json.text(each, "/value")));
        environment.put("KUBERNETES_EXEC_INFO", request(user, cluster));
        String program = user.text("exec/command");
        var command = new ArrayList<String>();
        command.add(
                program.contains("/") || program.contains("\\")
                        ? user.path("exec/command").toString()
                        : program);
        command.addAll(Json.strings(user.node("exec/args")));
        return new ExecPlugin(
                command,
                new LocalAccess(localAccess.folder(), environment),
                user.text("exec/installHint").strip());
    }

    private static String request(KubeconfigEntry user, KubeconfigEntry cluster) {
        ObjectNode request =
                Json.object().put("apiVersion", user.text("exec/apiVersion")).put("kind", "ExecCredential");
        ObjectNode spec = request.putObject("spec").put("interactive", false);
        if (user.node("exec/provideClusterInfo").asBoolean()) {
            ObjectNode info = spec.putObject("cluster");
            CLUSTER_SETTINGS.stream()
                    .filter(key -> !cluster.text(key).isEmpty())
                    .forEach(key -> info.set(key, cluster.node(key)));
            Optional.ofNullable(cluster.pem("certificate-authority"))
                    .ifPresent(pem -> info.put("certificate-authority-data", pem.getBytes(UTF_8)));
            Json.items(cluster.node("extensions"))
                    .filter(extension -> Json.text(extension, "/name").equals(CONFIG_EXTENSION))
                    .forEach(extension -> info.set("config", extension.get("extension")));
        }
        return Json.write(request);
    }

    @Override
    public Identity identity(Deadline deadline) {
        return ISSUED.find(this)
                .filter(issued -> Instant.now().plus(CLOCK_SKEW).isBefore(issued.expiry()))
                .orElseGet(() -> ISSUED.put(this, issued(run(deadline))))
                .identity();
    }

    @Override
    public boolean renew(Identity refused) {
        ISSUED.find(this)
                .filter(issued -> issued.identity().equals(refused))
                .ifPresent(issued -> ISSUED.forget(this, issued));
        return true;
    }

    private JsonNode run(Deadline deadline) {
        var builder = new ProcessBuilder(new ArrayList<>(command));
        builder.command().set(0, program());
        builder.environment().clear();
        builder.environment().putAll(localAccess.environment());
        Path folder = Path.of(localAccess.folder());
        builder.directory(Files.isDirectory(folder) ? folder.toFile() : null);
        try {
            Process process = builder.start();
            try {
                return deadline.call("the credential plugin " + this + " did not finish", () -> output(process));
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.toHandle().destroyForcibly();
            }
        } catch (IOException e) {
            throw cannotStart().causedBy(e);
        }
    }

    /** Java would search its own PATH, not the build's. */
    private String program() {
        String name = command.get(0);
        if (Path.of(name).isAbsolute()) {
            return name;
        }
        var variables = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        variables.putAll(localAccess.environment());
        List<String> endings = List.of((variables.getOrDefault("PATHEXT", "") + ";").split(";", -1));
        return Stream.of(variables.getOrDefault("PATH", "").split(File.pathSeparator))
                .flatMap(folder -> endings.stream().map(ending -> new File(folder, name + ending)))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getAbsolutePath)
                .findFirst()
                .orElseThrow(this::cannotStart);
    }

    private Failure cannotStart() {
        return new Failure(
                "The kubeconfig's credential plugin " + this + " cannot be started.",
                installHint.isEmpty() ? "Install it on this machine, and put it on PATH." : installHint);
    }

    private JsonNode output(Process process) throws IOException, InterruptedException, ExecutionException {
        process.getOutputStream().close();
        Future<byte[]> errors = Threads.workers().submit(() -> {
            byte[] start = process.getErrorStream().readNBytes(InputLimit.PLUGIN_OUTPUT.most());
            // A program cannot end while its pipe is full.
            process.getErrorStream().transferTo(OutputStream.nullOutputStream());
            return start;
        });
        byte[] output = process.getInputStream().readNBytes(InputLimit.PLUGIN_OUTPUT.most() + 1);
        if (InputLimit.PLUGIN_OUTPUT.isExceededBy(output.length)) {
            throw new Failure(
                    "The credential plugin " + this + " printed over " + InputLimit.PLUGIN_OUTPUT + ".",
                    PRINT_ONE_CREDENTIAL);
        }
        if (process.waitFor() != 0) {
            throw new Failure(
                    "The credential plugin " + this + " exited with " + process.exitValue() + ".",
                    new String(errors.get(), UTF_8)
                            .lines()
                            .limit(MAX_ERROR_LINES)
                            .toList(),
                    "Check that it has the credentials and settings that it needs in this environment.");
        }
        return Json.parse(output).path("status");
    }

    private Issued issued(JsonNode status) {
        var identity = Identity.of(
                Json.text(status, "/token"),
                status.path("clientCertificateData").textValue(),
                status.path("clientKeyData").textValue());
        if (identity.secrets().isEmpty()) {
            throw new Failure(
                    "The credential plugin " + this + " printed no token or client key.", PRINT_ONE_CREDENTIAL);
        }
        try {
            return new Issued(identity, Instant.parse(Json.text(status, "/expirationTimestamp")));
        } catch (DateTimeParseException e) {
            return new Issued(identity, Instant.MAX);
        }
    }

    /** Leaves out the arguments, which may be secret. */
    @Override
    public String toString() {
        return "\"" + command.get(0) + "\"";
    }

    private record Issued(Identity identity, Instant expiry) {}
}
