package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Past each limit, the command line says which, in a JVM with a heap of 256 MB. */
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class LimitsTest {
    private static final String SEPARATOR = "=====";

    @TempDir
    Path folder;

    /** Runs each argument as a command line. */
    public static void main(String[] commands) {
        for (String command : commands) {
            System.err.println("exit " + Main.run(ProcessEnvironment.system(), command.split(" ")) + SEPARATOR);
        }
    }

    private String plan(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
        return "plan -f " + name;
    }

    private static String pairs(int count) {
        return IntStream.range(0, count).mapToObj(i -> "k" + i + ": v\n").collect(joining());
    }

    private static String aliases(String first, int doublings) {
        return "a0: &a0 " + first + "\n"
                + IntStream.range(1, doublings)
                        .mapToObj(i -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1))
                        .collect(joining());
    }

    private static String flux(String url, String manifests) {
        return "flux plan --url %s --manifests %s --version %s --kubeconfig %s --private-key-file %5$s/deploy --known-hosts-file %5$s/known_hosts"
                .formatted(
                        url,
                        manifests,
                        Lab.setting("FLUX_VERSION"),
                        Lab.setting("FLUX_KUBECONFIG"),
                        Lab.setting("DIR") + "/openssh");
    }

    @Test
    void eachLimitIsRefusedByName() throws IOException {
        var large = new SshRepository();
        Program.run("", "bash", "-ec", """
                cd "$0"; head -c 17M /dev/zero >huge.yaml; head -c 300M /dev/zero | gzip -1 >bomb.tar.gz
                export GIT_DIR=$1; git config core.compression 0; git config core.bigFileThreshold 1m
                blob=$(head -c 65M /dev/urandom | git hash-object -w --stdin)
                tree=$(printf '100644 blob %s\\tdata\\n' "$blob" | git mktree)
                git update-ref refs/heads/main "$(git -c user.name=t -c user.email=t@example.com commit-tree -m Data "$tree")"
                """, folder.toString(), large.folder().toString())
                .succeeded();
        try (var endless = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Threads.workers().execute(() -> answerWithoutEnd(endless));
            var refusals = new LinkedHashMap<String, String>();
            refusals.put("plan -f huge.yaml", "huge.yaml: this is larger than the limit of 16 MiB.");
            refusals.put(
                    plan("word.yaml", "a: b\nc: " + "x".repeat(15 << 20)),
                    "word.yaml:2: this text is longer than 1 MiB");
            refusals.put(plan("deep.json", "[".repeat(1 << 20)), "deep.json:1: this is nested over 100 levels deep.");
            refusals.put(plan("dense.json", "[" + "0,".repeat(7 << 20) + "0]"), "has over 300,000 keys and values.");
            refusals.put(plan("many.yaml", (pairs(140_000) + "---\n").repeat(5)), "expands to over 500,000 values");
            refusals.put(plan("aliases.yaml", aliases("[x, x]", 40)), "expands to over 500,000 values");
            refusals.put(plan("text.yaml", aliases("x".repeat(100_000), 12)), "or 32 MiB.");
            refusals.put(
                    plan("objects.yaml", "kind: AppProject\n---\n".repeat(10_001)),
                    "objects.yaml:20001: the input has over 10,000 objects.");
            refusals.put(
                    "get app --server http://127.0.0.1:" + endless.getLocalPort(), "sent an answer of over 128 MiB.");
            refusals.put(
                    flux(new SshRepository().url(), "bomb.tar.gz"),
                    "unpacked: this is larger than the limit of 16 MiB.");
            refusals.put(
                    flux(large.url(), Lab.setting("FLUX_RELEASES")),
                    "are larger than the limit of 64 MiB, compressed.");

            String errors = new Terminal(folder)
                    .connected()
                    .runInOwnJvm(
                            LimitsTest.class,
                            List.of("-Xmx256m"),
                            refusals.keySet().toArray(String[]::new))
                    .errors();

            assertThat(List.of(errors.strip().split(SEPARATOR)))
                    .zipSatisfy(
                            refusals.values(),
                            (said, refusal) -> assertThat(said)
                                    .contains(refusal)
                                    .endsWith("exit 1")
                                    .doesNotContain("\tat ", "memory"));
        }
    }

    private static void answerWithoutEnd(ServerSocket server) {
        try (Socket client = server.accept()) {
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            var block = new byte[1 << 16];
            while (client.isConnected()) {
                client.getOutputStream().write(block);
            }
        } catch (IOException e) {
            // The client has had enough.
        }
    }

    @Test
    void anApplicationSetWithLargeInlineValuesFits() throws IOException {
        String name = Lab.unique("large");
        String values = IntStream.range(0, 12_000)
                .mapToObj(i -> "setting%d: 'the value of setting %1$d'".formatted(i))
                .collect(joining(", "));
        Files.writeString(
                folder.resolve("set.yaml"),
                Declarations.setOf(
                        name,
                        "list: {elements: []}",
                        "project: default, source: {%s, helm: {valuesObject: {%s}}}, %s"
                                .formatted(Manifests.nowhere(), values, Manifests.destination("default"))));
        Terminal terminal = new Terminal(folder).connected();

        terminal.runInOwnJvm(Main.class, List.of("-Xmx256m"), "apply", "-f", "set.yaml")
                .succeeded();

        assertThat(Cluster.get("applicationsets", "argocd", name).at("/spec/template/spec/source/helm/valuesObject"))
                .hasSize(12_000);
        assertThat(terminal.run("plan", "-f", "set.yaml").succeeded()).contains("no changes");
        Cluster.delete("applicationsets", "argocd", name);
    }
}
