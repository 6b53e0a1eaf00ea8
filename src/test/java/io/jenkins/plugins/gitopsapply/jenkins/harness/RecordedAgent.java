package io.jenkins.plugins.gitopsapply.jenkins.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import hudson.model.Node;
import hudson.remoting.Launcher;
import hudson.remoting.Which;
import hudson.slaves.DumbSlave;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jvnet.hudson.test.SimpleCommandLauncher;

/** A real agent, with a record of all the bytes that the controller sends to it. */
public final class RecordedAgent implements AutoCloseable {
    private final Controller jenkins;
    private final String label = Lab.unique("recorded");
    private final Path record;
    private final DumbSlave agent;

    public RecordedAgent(Controller jenkins) throws Exception {
        this.jenkins = jenkins;
        File root = jenkins.rule().jenkins.getRootDir();
        record = Path.of(Lab.setting("TMP"), label + ".bytes");
        Path script = Files.writeString(
                Path.of(Lab.setting("TMP"), label + ".sh"),
                "tee '%s' | '%s/bin/java' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar '%s'"
                        .formatted(record, System.getProperty("java.home"), Which.jarFile(Launcher.class)));
        agent = new DumbSlave(
                label, new File(root, "agent-work-dirs/" + label).getPath(), new SimpleCommandLauncher("sh " + script));
        agent.setMode(Node.Mode.EXCLUSIVE);
        jenkins.rule().jenkins.addNode(agent);
        jenkins.rule().waitOnline(agent);
    }

    public String label() {
        return label;
    }

    public boolean wasSent(String text) throws IOException {
        return Files.readString(record, ISO_8859_1).contains(text);
    }

    @Override
    public void close() throws IOException {
        jenkins.rule().jenkins.removeNode(agent);
        Files.delete(record);
    }
}
