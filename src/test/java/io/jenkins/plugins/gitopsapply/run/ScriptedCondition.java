package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;

/** Reports these states, one in each poll, and stays at the last. Its calls are noted as a {@link ScriptedOperation}'s. */
@JsonTypeName("scripted")
record ScriptedCondition(String name, List<Progress.State> states) implements WaitCondition {
    static ScriptedCondition of(String name, Progress.State... states) {
        return new ScriptedCondition(name, List.of(states));
    }

    @Override
    public List<Subject> subjects() {
        return List.of(new Subject("Object", name, null));
    }

    @Override
    public PollResult poll(PollContext context) {
        ScriptedOperation.note(name, "poll");
        Progress.State state = states.get(0);
        return new PollResult(
                new ScriptedCondition(name, states.subList(Math.min(1, states.size() - 1), states.size())),
                new Progress(subjects().get(0), state, "is " + state.word(), List.of(), "", null));
    }

    @Override
    public List<String> cancel(PollContext context) {
        ScriptedOperation.note(name, "cancel");
        return List.of("Its sync was terminated.");
    }
}
