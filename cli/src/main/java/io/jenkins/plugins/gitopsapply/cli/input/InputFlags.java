package io.jenkins.plugins.gitopsapply.cli.input;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.LocalFiles;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Option;

/** The flags that name manifests, and say how to read and check them. */
@Restricted(NoExternalUse.class)
public final class InputFlags {
    @Option(
            names = {"-f", "--file"},
            arity = "1..*",
            paramLabel = "PATH",
            description = "Manifest files, folders or globs, or - for standard input.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--var",
            paramLabel = "NAME=VALUE",
            description = "Replace $${NAME} in the manifests' values. May be repeated.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--secret-var",
            paramLabel = "NAME",
            description =
                    "As --var, with the value taken from the environment and masked. Only apply and destroy need it to be set.")
    List<String> secretVariables = new ArrayList<>();

    @Option(
            names = "--secret-file",
            paramLabel = "NAME=FILE",
            description = "As --secret-var, with the text of a file, such as an SSH key or a kubeconfig.")
    Map<String, String> secretFiles = new LinkedHashMap<>();

    @Option(
            names = "--ignore",
            paramLabel = "PATH",
            description = "Leave the live value at this path alone. May be repeated.")
    List<String> ignore = new ArrayList<>();

    @Option(names = "--strict", description = "Fail if there is any warning. An apply then writes nothing.")
    boolean strict;

    public List<String> paths() {
        return List.copyOf(paths);
    }

    public List<String> ignore() {
        return List.copyOf(ignore);
    }

    public boolean strict() {
        return strict;
    }

    /** @param files those of {@link #paths} that are to be read */
    public ManifestInput input(List<String> files, List<InputText> inline, ProcessEnvironment process) {
        var local = new LocalFiles(
                process.directory().toString(),
                false,
                files.stream().filter(path -> !path.equals("-")).toList());
        return new ManifestInput(
                files.contains("-") ? new PipedFiles(local) : local,
                inline,
                new Variables(variables, secrets(process)));
    }

    private Map<String, String> secrets(ProcessEnvironment process) {
        var secret = new HashMap<String, String>();
        for (String name : secretVariables) {
            if (name.contains("=")) {
                throw Failure.invalid(
                        "--secret-var was given a value, which others on this machine can see.",
                        "Give only the name of an environment variable.");
            }
            secret.put(name, process.variable(name).orElse(Variables.NO_VALUE));
        }
        secretFiles.forEach((name, file) -> secret.put(name, process.read("--secret-file", file)));
        return secret;
    }
}
