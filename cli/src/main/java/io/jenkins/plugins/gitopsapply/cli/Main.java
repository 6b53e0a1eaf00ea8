package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.cli.console.CompletionCommand;
import io.jenkins.plugins.gitopsapply.cli.flux.FluxCommand;
import io.jenkins.plugins.gitopsapply.cli.run.ActionCommand;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFolder;
import io.jenkins.plugins.gitopsapply.git.transport.SshClients;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code gitops-apply} program. */
@Command(
        name = "gitops-apply",
        description = "Plans and applies Argo CD and Flux configuration.",
        footer = "%nExit codes: 0 success, 1 any failure, 2 a plan with changes under --detailed-exitcode.")
@Restricted(NoExternalUse.class)
public final class Main {
    private static final Duration ABORT_GRACE = TimeLimit.CLEANUP_TIME.plusSeconds(1);
    /** The one command that needs all others. */
    private static final String COMPLETION = "completion";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        Threads.workers().execute(Main::warmUp);
        var finished = new CountDownLatch(1);
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> abort(main, finished)));
        int exitCode = run(ProcessEnvironment.system(), arguments);
        finished.countDown();
        closeConnections();
        System.exit(exitCode);
    }

    /** Java puts off its exit by 0.3 s while any thread waits for a socket, as those of SSH and of a port forward do. */
    private static void closeConnections() {
        // The run is over, so an error in a thread that is stopped here concerns nobody.
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {});
        SshClients.stopAll();
        Http.closeIdleConnections();
    }

    /** Has the libraries start on a second core while the flags are parsed, in the order in which a run needs them. */
    private static void warmUp() {
        Http.load();
        Json.pretty(Report.started(RunAction.PLAN, null));
    }

    /** On Ctrl-C or SIGTERM, gives the run a moment to stop and write its report. */
    private static void abort(Thread main, CountDownLatch finished) {
        if (finished.getCount() == 0) {
            return;
        }
        main.interrupt();
        try {
            if (!finished.await(ABORT_GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
                System.err.println("Aborted before a report could be written.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Runtime.getRuntime().halt(ReportFlags.FAILURE);
    }

    static int run(ProcessEnvironment process, String... arguments) {
        int exitCode = commandLine(process, arguments).execute(arguments);
        // A run goes on without its output, since half an apply would be worse.
        if (process.out().checkError() && exitCode != ReportFlags.FAILURE) {
            process.err()
                    .println(
                            "The command ran to its end, but its output is incomplete. Check the file or pipe that it goes to.");
            return ReportFlags.FAILURE;
        }
        return exitCode;
    }

    static CommandLine commandLine(ProcessEnvironment process, String... arguments) {
        var commandLine = new CommandLine(new Main());
        commandLine
                .getCommandSpec()
                .version("gitops-apply " + Main.class.getPackage().getImplementationVersion());
        // Reading a command's annotations takes time, so only the one that is asked for is built.
        Map<String, Supplier<Object>> commands = commands(process, arguments.length > 1 ? arguments[1] : "");
        String asked = arguments.length > 0 && commands.containsKey(arguments[0]) && !arguments[0].equals(COMPLETION)
                ? arguments[0]
                : null;
        commands.forEach((name, command) -> {
            if (asked == null || asked.equals(name)) {
                commandLine.addSubcommand(name, command.get());
            }
        });
        return commandLine
                .setOut(process.out())
                .setErr(process.err())
                .setExpandAtFiles(false)
                .setUnmatchedOptionsAllowedAsOptionParameters(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(32)
                .setParameterExceptionHandler((e, all) -> badUsage(e, all, process));
    }

    private static Map<String, Supplier<Object>> commands(ProcessEnvironment process, String secondWord) {
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        Function<ActionCommand, Object> manifests = verb -> new ManifestCommand(process, verb);
        commands.put("plan", () -> ActionCommand.plan(manifests));
        commands.put(
                "apply", () -> ActionCommand.command(RunAction.APPLY, "Make Argo CD match the manifests.", manifests));
        commands.put(
                "destroy",
                () -> ActionCommand.command(
                        RunAction.DESTROY, "Delete the objects that the manifests name.", manifests));
        commands.put("validate", () -> new ValidateCommand(process));
        commands.put("promote", () -> new PromoteCommand(process));
        commands.put("review", () -> new ReviewCommand(process));
        commands.put("sync", () -> new SelectionCommand.SyncCommand(process));
        commands.put("rollback", () -> new SelectionCommand.RollbackCommand(process));
        commands.put("action", () -> new ResourceActionCommand(process));
        commands.put("wait", () -> new WaitCommand(process));
        commands.put("get", () -> new GetCommand(process));
        commands.put("flux", () -> FluxCommand.group(process, secondWord));
        commands.put("token", () -> TokenCommand.group(process));
        commands.put(COMPLETION, CompletionCommand::new);
        return commands;
    }

    private static int badUsage(CommandLine.ParameterException e, String[] arguments, ProcessEnvironment process) {
        process.err()
                .println(
                        e instanceof CommandLine.UnmatchedArgumentException unmatched
                                        && !unmatched.getUnmatched().isEmpty()
                                // Only the first word is named: what follows a mistyped flag may be a secret.
                                ? "Unknown argument: "
                                        + unmatched.getUnmatched().get(0).replaceFirst("=.*", "")
                                : String.valueOf(e.getMessage()).replaceAll("('-[\\w-]+)=[^']*", "$1"));
        CommandLine.UnmatchedArgumentException.printSuggestions(e, process.err());
        process.err().println("See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        if (e.getCommandLine().getCommandSpec().findOption(ReportFolder.FLAG) != null) {
            ReportFolder.clearAfterBadUsage(arguments, process);
        }
        return ReportFlags.FAILURE;
    }
}
