package io.jenkins.plugins.gitopsapply.cli;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.reference.ReferenceEntry;
import io.jenkins.plugins.gitopsapply.reference.ReferencePage;
import io.jenkins.plugins.gitopsapply.reference.ReferenceRow;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Member;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates docs/cli.md from what {@code --help} shows. */
class CommandReferenceTest {
    /** Classes of flags whose group is not named after them. */
    private static final Map<String, String> GROUPS = Map.of(
            "ClusterFlags",
            "Kubernetes",
            "ConnectionFlags",
            "Argo CD connection",
            "ReportFolder",
            "Report",
            "DeployFlags",
            "Sync",
            "SelectionDeployFlags",
            "Selection",
            "HostApiFlags",
            "Git host API",
            "Main",
            "Run");

    /** Flags, variables, placeholders such as KIND/NAME, and paths, which Markdown would change. */
    private static final Pattern CODE = Pattern.compile(
            "(?<![\\w-])--[a-z][\\w-]*|\\$\\{\\w+}|\\$?\\b[A-Z]+([_/:=][A-Z]+)+\\b|\\$[A-Z]+|~/[\\w./]*\\w|\\bhttps?://(?= )");

    @Test
    void theReferenceOfCommandsIsWhatTheirHelpSays(@TempDir Path folder) throws IOException {
        var nowhere = new PrintWriter(Writer.nullWriter());
        CommandLine program = Main.commandLine(new ProcessEnvironment(Map.of(), folder, nowhere, nowhere));

        new ReferencePage(
                        List.of("Flag", "Meaning"),
                        commands(program.getCommandSpec())
                                .map(CommandReferenceTest::entry)
                                .toList())
                .check(Path.of("docs/cli.md"));
    }

    private static Stream<CommandSpec> commands(CommandSpec command) {
        if (command.subcommands().isEmpty()) {
            return Stream.of(command);
        }
        return command.subcommands().values().stream()
                .distinct()
                .map(CommandLine::getCommandSpec)
                .filter(each -> !each.usageMessage().hidden())
                .flatMap(CommandReferenceTest::commands);
    }

    private static ReferenceEntry entry(CommandSpec command) {
        return new ReferenceEntry(
                command.qualifiedName().split(" ", 2)[1],
                command.userObject().getClass(),
                markdown(command.usageMessage().description()),
                Stream.<ArgSpec>concat(command.positionalParameters().stream(), command.options().stream())
                        .filter(argument -> !argument.hidden())
                        .map(CommandReferenceTest::row)
                        .toList());
    }

    private static ReferenceRow row(ArgSpec argument) {
        String declarer = ((Member) argument.userObject()).getDeclaringClass().getSimpleName();
        String group =
                GROUPS.getOrDefault(declarer, ReferencePage.title(declarer.replaceFirst("(Flags|Command)$", "")));
        String name = argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
        return new ReferenceRow("`" + name + "`", group + " flags", List.of(usage(argument), help(argument)));
    }

    private static String usage(ArgSpec argument) {
        String value = argument.paramLabel() + (argument.arity().max() > 1 ? "…" : "");
        if (!(argument instanceof OptionSpec option)) {
            return "`" + argument.paramLabel() + (argument.isMultiValue() ? "…" : "") + "`";
        }
        String names = String.join("`, `", option.names());
        if (option.negatable()) {
            names += "`, `" + option.longestName().replaceFirst("--", "--no-");
        }
        if (option.arity().max() == 0) {
            return "`" + names + "`";
        }
        return "`" + names + (option.arity().min() == 0 ? "[=" + value + "]" : " " + value) + "`";
    }

    private static String help(ArgSpec argument) {
        String text = markdown(argument.description());
        if (text.isBlank()) {
            return "";
        }
        if (!argument.splitRegex().isEmpty()) {
            text += " Separate several with `" + argument.splitRegex() + "`.";
        } else if (argument.isOption()
                && argument.isMultiValue()
                && argument.arity().max() == 1
                && !text.contains("repeat")) {
            text += " May be repeated.";
        }
        String initial = initial(argument);
        if (argument.required()) {
            return text + " Required.";
        }
        return initial.isEmpty() || text.contains("Default") ? text : text + " Default: `" + initial + "`.";
    }

    private static String initial(ArgSpec argument) {
        Object value = argument.defaultValue() == null ? argument.initialValue() : argument.defaultValue();
        if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        }
        return value instanceof String || value instanceof Number || Boolean.TRUE.equals(value) ? value.toString() : "";
    }

    private static String markdown(String... description) {
        String text =
                Stream.of(description).map(line -> line.replace("%n", " ")).collect(joining(" "));
        return CODE.matcher(text.strip().replace("<", "&lt;").replace("*", "\\*"))
                .replaceAll("`$0`");
    }
}
