package io.jenkins.plugins.gitopsapply.cli.faults;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;

/** Sets scenarios up, and sees to it that their runs leave nothing behind in this JVM. */
final class ScenarioFactory {
    private static final Pattern OUR_THREAD = Pattern.compile("GitOps Apply|sshd-.*|JGit.*");

    private final Path folder;
    private final Queue<FaultProxy> proxies = new ConcurrentLinkedQueue<>();
    private final List<String> temporaryFiles = temporaryFiles();

    ScenarioFactory(Path folder) {
        this.folder = folder;
    }

    Scenario set(Scenario.Maker maker, FaultInjector injector) {
        try {
            Scenario scenario = maker.make(Files.createTempDirectory(folder, "run"), injector);
            proxies.addAll(scenario.proxies());
            return scenario;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Idle threads and connections are kept for a few seconds. */
    void checkNothingIsLeft() throws IOException {
        Deadline patience = Deadline.after(Duration.ofSeconds(20));
        while (!patience.expired()
                && !(ourThreads().isEmpty() && proxies.stream().allMatch(FaultProxy::deserted))) {
            patience.sleep(Duration.ofMillis(200));
        }
        assertThat(ourThreads()).isEmpty();
        assertThat(proxies).as("proxies with open connections").allMatch(FaultProxy::deserted);
        assertThat(temporaryFiles()).isSubsetOf(temporaryFiles);
        for (FaultProxy proxy : proxies) {
            proxy.close();
        }
    }

    private static List<String> ourThreads() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> OUR_THREAD.matcher(thread.getKey().getName()).matches())
                .map(thread -> thread.getKey() + " " + Arrays.toString(thread.getValue()))
                .toList();
    }

    private static List<String> temporaryFiles() {
        return List.of(requireNonNull(new File(Lab.setting("TMP")).list()));
    }
}
