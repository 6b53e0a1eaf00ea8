package io.jenkins.plugins.gitopsapply.cli.run;

import static java.util.Map.entry;

import io.jenkins.plugins.gitopsapply.ArgumentNames;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** How a command spells the arguments that the engine's messages name. Most are the Pipeline's name with hyphens. */
@Restricted(NoExternalUse.class)
public final class FlagNames {
    /** The others. Of several flags, the first that the command has is meant. */
    private static final Map<String, List<String>> OTHER_FLAGS = Map.ofEntries(
            entry("caCertificate", List.of("--server-crt", "--ca-file")),
            entry("clientCertificateCredentialsId", List.of("--client-crt")),
            entry("files", List.of("--file")),
            entry("gpgKeyRingCredentialsId", List.of("--gpg-key-ring")),
            entry("gpgPassphraseCredentialsId", List.of("--gpg-passphrase")),
            entry("headers", List.of("--header")),
            entry("helmParameters", List.of("--helm-set")),
            entry("hostKeyAlgorithms", List.of("--ssh-hostkey-algos")),
            entry("knownHosts", List.of("--known-hosts-file")),
            entry("kubeContext", List.of("--context")),
            entry("kubeconfigCredentialsId", List.of("--kubeconfig")),
            entry("parameters", List.of("--param")),
            entry("registryCredentialsId", List.of("--registry-creds")),
            entry("request", List.of("--no-request")),
            entry("resources", List.of("--resource")),
            entry("secretVars", List.of("--secret-var")),
            entry("serverUrl", List.of("--server")),
            entry("syncOptions", List.of("--sync-option")),
            entry("syncPrune", List.of("--prune")),
            entry("validate", List.of("--no-validate")),
            entry("wait", List.of("--no-wait")),
            entry("gitCaCertificate", List.of("--ca-file")),
            entry("vars", List.of("--var")));

    /** Those that are no single flag. */
    private static final Map<String, String> OTHER_INPUTS = Map.of(
            "action",
            "the command",
            "credentialsId",
            "ARGOCD_AUTH_TOKEN",
            "apiCredentialsId",
            "GIT_API_TOKEN",
            "gitCredentialsId",
            "GIT_PASSWORD or --private-key-file",
            "pullCredentialsId",
            "GIT_PULL_PASSWORD or --pull-private-key-file",
            "resourceAction",
            "ACTION",
            "name",
            "APP",
            "kind",
            "KIND");

    private static final Pattern WORD_START = Pattern.compile("-(\\w)");

    private FlagNames() {}

    public static ArgumentNames of(CommandSpec command) {
        var spellings = new HashMap<>(OTHER_INPUTS);
        OTHER_FLAGS.forEach((argument, flags) -> flags.stream()
                .filter(command.optionsMap()::containsKey)
                .findFirst()
                .ifPresent(flag -> spellings.put(argument, flag)));
        command.positionalParameters().stream()
                .filter(PositionalParamSpec::isMultiValue)
                .forEach(names -> spellings.put("name", names.paramLabel()));
        command.optionsMap().keySet().stream()
                .filter(flag -> flag.startsWith("--"))
                .forEach(flag -> spellings.put(camelCase(flag), flag));
        return new ArgumentNames(spellings);
    }

    private static String camelCase(String flag) {
        return WORD_START
                .matcher(flag.substring(2))
                .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }
}
