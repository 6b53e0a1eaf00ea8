package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The outcome of one of the lab's programs, such as kubectl, git or argocd. */
public record Program(int exitCode, String output, String errors) {
    private static final int MOST_MINUTES = 5;

    public static Program run(String input, String... command) {
        return run(Map.of(), input, List.of(command));
    }

    public static Program run(Map<String, String> environment, String input, List<String> command) {
        // Java would look the program up on its own PATH; env uses the lab's.
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of("env"), command.stream()).toList());
        builder.environment().put("PATH", Lab.setting("PATH"));
        builder.environment().put("HOME", Lab.setting("DIR") + "/home");
        builder.environment().put("KUBECONFIG", Lab.setting("KUBECONFIG"));
        builder.environment().putAll(environment);
        return run(builder, input);
    }

    public static Program run(ProcessBuilder builder, String input) {
        try {
            Process process = builder.start();
            // A program that hangs fails its test, and does not hold up the others for ever.
            var unused = process.onExit()
                    .completeOnTimeout(process, MOST_MINUTES, TimeUnit.MINUTES)
                    .thenAccept(ended -> ended.toHandle().destroyForcibly());
            var errors = CompletableFuture.supplyAsync(() -> drain(process.getErrorStream()), Threads.workers());
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = drain(process.getInputStream());
            return new Program(process.onExit().join().exitValue(), output, errors.join());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String drain(InputStream stream) {
        try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The output, of a program that must have exited with 0. */
    public String succeeded() {
        assertThat(exitCode).as(errors).isZero();
        return output;
    }
}
