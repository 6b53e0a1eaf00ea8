package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Runs the command line in this JVM, in a folder of the test's. */
final class Terminal {
    private final Path directory;
    private final Map<String, String> environment = new HashMap<>();

    Terminal(Path directory) {
        this.directory = directory;
    }

    Terminal set(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Points it at the lab's Argo CD, through nginx. */
    Terminal connected() {
        return set("ARGOCD_SERVER", Lab.setting("INGRESS"))
                .set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN"))
                .set("ARGOCD_OPTS", "--grpc-web --server-crt '" + Lab.setting("CA") + "'");
    }

    Program run(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = Main.run(
                new Shell(environment, directory, new PrintWriter(out, true), new PrintWriter(err, true)), arguments);
        return new Program(exitCode, out.toString(), err.toString());
    }
}
