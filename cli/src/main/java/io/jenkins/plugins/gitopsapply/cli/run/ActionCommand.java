package io.jenkins.plugins.gitopsapply.cli.run;

import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code plan}, {@code apply} or {@code destroy}, for commands that differ in nothing else. */
@Restricted(NoExternalUse.class)
public class ActionCommand {
    private final RunAction action;

    private ActionCommand(RunAction action) {
        this.action = action;
    }

    /** @param command makes the command, which asks the verb what to do once its flags are parsed */
    public static CommandLine command(RunAction action, String description, Function<ActionCommand, Object> command) {
        ActionCommand verb = action == RunAction.PLAN ? new PlanCommand() : new ActionCommand(action);
        var line = new CommandLine(command.apply(verb));
        line.getCommandSpec().usageMessage().description(description);
        return verb instanceof PlanCommand ? line.addMixin("verb", verb) : line;
    }

    public static CommandLine plan(Function<ActionCommand, Object> command) {
        return command(RunAction.PLAN, "Show what apply would do, and write nothing.", command);
    }

    public RunAction action() {
        return action;
    }

    private static final class PlanCommand extends ActionCommand {
        @Option(names = "--destroy", description = "Show what destroy would do instead.")
        boolean destroy;

        PlanCommand() {
            super(RunAction.PLAN);
        }

        @Override
        public RunAction action() {
            return destroy ? RunAction.PLAN_DESTROY : RunAction.PLAN;
        }
    }
}
