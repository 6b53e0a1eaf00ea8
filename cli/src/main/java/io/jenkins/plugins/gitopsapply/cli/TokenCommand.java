package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.token.Series;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenClient;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenLifetime;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenOwner;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenRecord;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenRenewal;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.cli.run.RunFlags;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code token create}, {@code renew}, {@code list} and {@code revoke}. A token is never in a report, so they write none. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class TokenCommand implements Callable<Integer> {
    private static final String NAME = "gitops-apply";

    final ProcessEnvironment process;

    @Option(names = "--project", paramLabel = "NAME", description = "With --role: the project.")
    @Nullable
    String project;

    @Option(names = "--role", paramLabel = "NAME", description = "The project's role whose token is meant.")
    @Nullable
    String role;

    @Option(names = "--account", paramLabel = "NAME", description = "The local account whose token is meant.")
    @Nullable
    String account;

    @Spec
    CommandSpec command;

    @Mixin
    RunFlags flags;

    @Mixin
    ConnectionFlags connection;

    TokenCommand(ProcessEnvironment process) {
        this.process = process;
    }

    static CommandLine group(ProcessEnvironment process) {
        return new CommandLine(new TokenGroup())
                .addSubcommand("create", new Create(process))
                .addSubcommand("renew", new Renew(process))
                .addSubcommand("list", new Listing(process))
                .addSubcommand("revoke", new Revoke(process));
    }

    abstract void run(TokenOwner owner, RunContext context);

    @Override
    public Integer call() {
        try (var log = flags.openLog(command, process.err(), process)) {
            try {
                var options = RunOptions.of(RunAction.APPLY, flags.timeout());
                run(TokenOwner.of(project, role, account), RunContext.starting(options, log));
                return 0;
            } catch (RuntimeException e) {
                log.print(log.explain(e).text());
                return ReportFlags.FAILURE;
            }
        }
    }

    TokenClient connect(TokenOwner owner, RunContext context) {
        return TokenClient.connect(connection.connection(process), owner, context);
    }

    void show(Object json, List<String> lines) {
        (flags.json() ? List.of(Json.pretty(json)) : lines).forEach(process.out()::println);
    }

    @Command(description = "Create, renew, list and revoke the tokens of a project's role or of an account.")
    static final class TokenGroup {}

    @Command(description = "Issue a token, and print it alone on standard output.")
    static final class Create extends TokenCommand {
        @Option(
                names = "--expires-in",
                paramLabel = "DURATION",
                description = "Such as 30m or 90d, or never. Default: " + TokenLifetime.SHORT + ".")
        String expiresIn = TokenLifetime.SHORT;

        @Option(names = "--name", paramLabel = "TEXT", description = "The start of its id. Default: " + NAME + ".")
        String name = NAME;

        Create(ProcessEnvironment process) {
            super(process);
        }

        @Override
        void run(TokenOwner owner, RunContext context) {
            var lifetime = new TokenLifetime(TokenLifetime.parse("--expires-in", expiresIn), null, null, null);
            ArgoCdConnection server = connection.connection(process);
            Token token = TokenClient.connect(server, owner, context).issue(Series.start(name), lifetime.expiresIn());
            token.deliver(() -> print(token), () -> token.revoke(server, context));
        }

        private void print(Token token) {
            Map<String, Object> json = token.metadata().describe();
            json.put("token", token.secret());
            show(json, List.of(token.secret()));
            if (process.out().checkError()) {
                throw new Failure(
                        "The token could not be written to standard output.",
                        "Check the file or pipe that standard output goes to.");
            }
        }
    }

    @Command(description = "Keep a token in a file: replace it when it is due, and then revoke the old one.")
    static final class Renew extends TokenCommand {
        @Option(
                names = "--file",
                required = true,
                paramLabel = "FILE",
                description = "Holds the token. Only its owner may read it.")
        String file = "";

        @Option(
                names = "--expires-in",
                required = true,
                paramLabel = "DURATION",
                description = "Such as 12h or 90d, or never.")
        String expiresIn = "";

        @Option(
                names = "--renew-before",
                paramLabel = "DURATION",
                description = "Replace it when less than this is left.")
        @Nullable
        String renewBefore;

        @Option(
                names = "--renew-after",
                paramLabel = "DURATION",
                description = "Replace it when it is older than this.")
        @Nullable
        String renewAfter;

        @Option(
                names = "--overlap",
                paramLabel = "DURATION",
                description =
                        "Leave a replaced token valid for this long; the first run after that revokes it. Default: revoke it at once.")
        @Nullable
        String overlap;

        Renew(ProcessEnvironment process) {
            super(process);
        }

        @Override
        void run(TokenOwner owner, RunContext context) {
            var lifetime = new TokenLifetime(
                    TokenLifetime.parse("--expires-in", expiresIn),
                    TokenLifetime.parse("--renew-before", renewBefore),
                    TokenLifetime.parse("--renew-after", renewAfter),
                    TokenLifetime.parseOverlap(overlap));
            var store = new TokenFile(process, file);
            store.whileLocked(context, () -> renew(store, owner, lifetime, context));
        }

        private void renew(TokenFile store, TokenOwner owner, TokenLifetime lifetime, RunContext context) {
            var renewal = new TokenRenewal(connection.connection(process), owner, lifetime, NAME, store.read());
            Token token = renewal.choose(context);
            if (renewal.replacedBy(token)) {
                token.deliver(() -> store.write(token), () -> renewal.revoke(token, context));
            }
            renewal.revokeOlder(token, context);
            show(renewal.describe(token), List.of());
        }
    }

    @Command(description = "List the tokens' ids and times.")
    static final class Listing extends TokenCommand {
        Listing(ProcessEnvironment process) {
            super(process);
        }

        @Override
        void run(TokenOwner owner, RunContext context) {
            List<TokenRecord> tokens = connect(owner, context).list();
            show(
                    tokens.stream().map(TokenRecord::describe).toList(),
                    tokens.stream()
                            .map(token -> TextReport.printable(token.id()) + "\t" + token.expiry())
                            .toList());
        }
    }

    @Command(description = "Revoke tokens. One that is gone already is no error.")
    static final class Revoke extends TokenCommand {
        @Option(
                names = "--id",
                required = true,
                paramLabel = "ID",
                description = "As create and list show it. May be repeated.")
        List<String> ids = new ArrayList<>();

        Revoke(ProcessEnvironment process) {
            super(process);
        }

        @Override
        void run(TokenOwner owner, RunContext context) {
            if (ids.stream().anyMatch(id -> id.isBlank() || Token.parse(id).isPresent())) {
                throw Failure.invalid(
                        "--id is blank, or is a token and not its id.", "Give the id that token list shows.");
            }
            List<String> revoked = connect(owner, context).revokeIds(ids);
            ids.stream()
                    .filter(id -> !revoked.contains(id))
                    .forEach(id -> context.log().print("There is no token " + id + " of " + owner + "."));
            show(Map.of("revoked", revoked), List.of());
        }
    }
}
