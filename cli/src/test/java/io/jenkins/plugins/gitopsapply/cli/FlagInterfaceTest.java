package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.Promised;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class FlagInterfaceTest {
    @Test
    void everyCommandAndFlagIsStillThere(@TempDir Path folder) {
        var nowhere = new PrintWriter(Writer.nullWriter());
        CommandLine program = Main.commandLine(new ProcessEnvironment(Map.of(), folder, nowhere, nowhere));

        Promised.checkListing("flags.txt", lines(program.getCommandSpec()));
    }

    private static Stream<String> lines(CommandSpec command) {
        Stream<String> own = command.args().stream()
                .flatMap(argument ->
                        names(argument).map(name -> command.qualifiedName() + " " + name + " " + describe(argument)));
        return Stream.concat(
                own, command.subcommands().values().stream().flatMap(each -> lines(each.getCommandSpec())));
    }

    private static Stream<String> names(ArgSpec argument) {
        return argument instanceof OptionSpec option ? Stream.of(option.names()) : Stream.of(argument.paramLabel());
    }

    private static String describe(ArgSpec argument) {
        Object initial = argument.defaultValue() == null ? argument.initialValue() : argument.defaultValue();
        boolean hasDefault = initial instanceof String
                || initial instanceof Number
                || initial instanceof Boolean
                || initial instanceof Enum;
        return "takes " + argument.arity()
                + (argument.isMultiValue() ? ", repeats" : "")
                + (argument instanceof OptionSpec option && option.negatable() ? ", negatable" : "")
                + (argument.required() ? ", required" : hasDefault ? ", default " + initial : "");
    }
}
