package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.report.Action;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code plan}, {@code apply} or {@code destroy}, for commands that differ in nothing else. */
class Verb {
    private final Action action;

    private Verb(Action action) {
        this.action = action;
    }

    /** @param command makes the command, which asks the verb what to do once its flags are parsed */
    static CommandLine command(Action action, String description, Function<Verb, Object> command) {
        Verb verb = action == Action.PLAN ? new Plan() : new Verb(action);
        var line = new CommandLine(command.apply(verb));
        line.getCommandSpec().usageMessage().description(description);
        return verb instanceof Plan ? line.addMixin("verb", verb) : line;
    }

    static CommandLine plan(Function<Verb, Object> command) {
        return command(Action.PLAN, "Show what apply would do, and write nothing.", command);
    }

    Action action() {
        return action;
    }

    private static final class Plan extends Verb {
        @Option(names = "--destroy", description = "Show what destroy would do instead.")
        boolean destroy;

        Plan() {
            super(Action.PLAN);
        }

        @Override
        Action action() {
            return destroy ? Action.PLAN_DESTROY : Action.PLAN;
        }
    }
}
