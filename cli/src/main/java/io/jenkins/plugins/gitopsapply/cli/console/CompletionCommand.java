package io.jenkins.plugins.gitopsapply.cli.console;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes commands and flags in Bash and Zsh.",
        footer = "%nPut this into ~/.bashrc or ~/.zshrc: source <(gitops-apply completion)")
@Restricted(NoExternalUse.class)
public final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Override
    public void run() {
        CommandSpec program = command.root();
        command.commandLine().getOut().println(AutoComplete.bash(program.name(), program.commandLine()));
    }
}
