package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An operation on no server: it plans one write, waits for a {@link ScriptedCondition}, and notes each thing that it does. */
record ScriptedOperation(String name, String token) implements Operation {
    private static final Map<String, List<String>> DONE = new ConcurrentHashMap<>();
    private static final Map<String, Runnable> HOOKS = new ConcurrentHashMap<>();

    /** Notes a call, and runs what a test has set for it, once. */
    static void note(String name, String call) {
        calls(name).add(call);
        Optional.ofNullable(HOOKS.remove(name + " " + call)).ifPresent(Runnable::run);
    }

    static List<String> calls(String name) {
        return DONE.computeIfAbsent(name, key -> new CopyOnWriteArrayList<>());
    }

    static void during(String name, String call, Runnable hook) {
        HOOKS.put(name + " " + call, hook);
    }

    @Override
    public List<String> secrets() {
        return List.of(token);
    }

    @Override
    public Set<String> locks(RunContext context) {
        return Set.of(name);
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        note(name, "plan");
        var subject = new Subject("Object", name, null);
        return new PreparedPlan(
                Plan.of("target", List.of(), List.of(Change.of(subject, Change.Action.CREATE, Comparison.SAME))),
                Optional.empty(),
                List.of(new Write(0, subject, () -> note(name, "write"))),
                () -> Optional.of(ScriptedCondition.of(name, Progress.State.WAITING, Progress.State.READY)));
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(ScriptedCondition.class);
    }
}
