package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.logging.LogRecorder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A log recorder is for all of Jenkins, and its buffers are small. */
@Isolated
@SharedJenkins
class RequestLogTest {
    private static String text(Stream<LogRecord> records) {
        return records.map(LogRecord::getMessage).collect(joining("\n"));
    }

    @Test
    void aLogRecorderShowsTheRequestsOfTheControllerAndOfAgentsWithoutSecrets(Controller jenkins) throws Exception {
        var recorder = new LogRecorder("gitops");
        var logger = new LogRecorder.Target("io.jenkins.plugins.gitopsapply", Level.FINE);
        recorder.getLoggers().add(logger);
        Jenkins.get().getLog().getRecorders().add(recorder);
        logger.enable();
        String name = Lab.unique("logged");
        try {
            jenkins.succeeds("""
                    argocdProject name: '%s-controller', description: 'in the body', credentialsId: 'password'
                    node('remote') { argocdProject name: '%1$s-agent', description: 'in the body' }""".formatted(name));

            String controller = text(recorder.getLogRecords().stream());
            String agents = text(recorder.getSlaveLogRecords().values().stream().flatMap(List::stream));
            String projects = Pattern.quote(Lab.setting("INGRESS") + "/api/v1/projects");
            assertThat(controller).contains(name + "-controller").doesNotContain(name + "-agent");
            assertThat(agents).contains(name + "-agent");
            assertThat(List.of(controller, agents))
                    .allSatisfy(log -> assertThat(log)
                            .containsPattern("POST " + projects + ": .*200.* \\(\\d+ ms\\)")
                            .doesNotContain(Lab.setting("PASSWORD"), "eyJhbGciOi", "in the body"));
        } finally {
            recorder.delete();
        }
    }
}
