package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestValidation;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.cli.input.InputFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.cli.run.RunFlags;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code validate}. It writes no report files, which a pre-commit hook would leave behind. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Check manifests without a server or a credential.")
final class ValidateCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Spec
    CommandSpec command;

    @Mixin
    InputFlags input;

    @Option(names = "--merge", description = "Accept partial Applications, as apply --merge does.")
    boolean merge;

    @Option(
            names = "--schema",
            paramLabel = "FILE",
            description =
                    "A copy of your Argo CD's /swagger.json, to check fields against. Default: the fields of Argo CD "
                            + Schema.BUILT_IN_VERSION + ".")
    @Nullable
    String schema;

    @Mixin
    RunFlags flags;

    ValidateCommand(ProcessEnvironment process) {
        this.process = process;
    }

    @Override
    public Integer call() {
        ValidationResult result;
        try (RunLog log = flags.openLog(command, flags.json() ? process.err() : process.out(), process)) {
            result = validate(log);
        }
        Optional.ofNullable(result.error()).ifPresent(error -> process.err().println(error.text()));
        if (flags.json()) {
            process.out().println(Json.pretty(result));
        }
        return result.error() == null ? 0 : ReportFlags.FAILURE;
    }

    private ValidationResult validate(RunLog log) {
        try {
            int count = validation().run(RunContext.starting(RunOptions.of(RunAction.PLAN, flags.timeout()), log));
            log.print(count + (count == 1 ? " object is" : " objects are") + " valid.");
            return new ValidationResult(Outcome.SUCCEEDED, null, log.warnings());
        } catch (RuntimeException e) {
            return new ValidationResult(Outcome.FAILED, log.explain(e), log.warnings());
        }
    }

    private ManifestValidation validation() {
        if (input.paths().isEmpty()) {
            throw Failure.invalid("The input is missing.", "Give --file.");
        }
        var settings = new ApplyOptions(
                ApplyOptions.on(Map.of(ApplyOptions.Switch.MERGE, merge, ApplyOptions.Switch.STRICT, input.strict())),
                new DeployOptions(Set.of()),
                input.ignore(),
                null);
        return new ManifestValidation(
                input.input(input.paths(), List.of(), process),
                settings,
                schema == null ? null : InputText.of(schema, process.read("--schema", schema)));
    }

    /** Its keys mean what they do in a report. */
    record ValidationResult(Outcome outcome, @Nullable Explanation error, List<String> warnings) {}
}
