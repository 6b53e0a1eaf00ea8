package io.jenkins.plugins.gitopsapply.argocd.action;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Decides whether an action can run on one resource. Argo CD runs an action that it does not offer at the moment, such
 * as an abort of a Rollout that is fully promoted, so the check is made here.
 */
record ActionPlanner(ActionTarget target, ActionRequest request, JsonNode live, Map<String, JsonNode> actions) {
    static ActionPlanner read(ActionTarget target, ActionRequest request, ArgoCdClient client) {
        return new ActionPlanner(
                target, request, client.context().retry().call(() -> target.read(client)), target.actions(client));
    }

    Change change(Secrets secrets) {
        JsonNode action = actions.getOrDefault(request.action(), MissingNode.getInstance());
        // Some kinds disable an action that does not apply, and others leave it out.
        if (!isOffered(request.action()) && isDone()) {
            return Change.of(target.subject(), Change.Action.NONE, Comparison.SAME)
                    .withNotes(List.of("It is already in the state that " + request.action() + " leads to."));
        }
        if (action.isMissingNode()) {
            throw unknown();
        }
        checkParameters(action);
        if (!isOffered(request.action())) {
            throw new Failure(
                    target.subject() + " does not offer the action " + request.action() + " in its present state.",
                    "Nothing was run. " + offered());
        }
        if (request.action().equals("restart") && target.is("apps", "Deployment") && paused()) {
            throw new Failure(
                    target.subject() + " is paused, so a restart would not replace its Pods.",
                    "Run the action resume first.");
        }
        if (request.action().equals("restart")
                && Json.text(live, "/spec/updateStrategy/type").equals("OnDelete")) {
            throw new Failure(
                    target.subject() + " has the update strategy OnDelete, so a restart would not replace its Pods.",
                    "Delete its Pods, or change the strategy to RollingUpdate.");
        }
        ObjectNode run = described();
        ArgoRollout.of(target, live).ifPresent(rollout -> run.set("at", rollout.position()));
        return Change.of(
                target.subject(),
                Change.Action.UPDATE,
                Comparison.of(MissingNode.getInstance(), run, secrets, Set.of()));
    }

    /** What was asked for, without the values of parameters, which only the change may show, masked. */
    String goal() {
        return String.join(
                " ",
                target.application().subject().toString(),
                target.resource().toString(),
                request.action(),
                ArgoRollout.of(target, live).map(ArgoRollout::podHash).orElse(""));
    }

    private ObjectNode described() {
        ObjectNode run = Json.object().put("action", request.action());
        new TreeMap<>(request.parameters())
                .forEach((name, value) -> run.withObjectProperty("parameters").put(name, value));
        return run;
    }

    /** A build that is run again must not fail because its first run did the work. */
    private boolean isDone() {
        if (request.action().equals("pause")) {
            return paused();
        }
        if (request.action().equals("suspend")) {
            return live.at("/spec/suspend").asBoolean();
        }
        // A Rollout that is not paused may have yet to reach the pause that was meant.
        if (request.action().equals("resume") && ArgoRollout.of(target, live).isEmpty()) {
            return isOffered("pause") || isOffered("suspend");
        }
        return !ActionWait.hasUnobservedSpec(live)
                && ArgoRollout.of(target, live)
                        .filter(rollout -> rollout.alreadyHad(request.action()))
                        .isPresent();
    }

    private boolean isOffered(String name) {
        JsonNode action = actions.get(name);
        return action != null && !action.path("disabled").asBoolean();
    }

    private boolean paused() {
        return live.at("/spec/paused").asBoolean();
    }

    private void checkParameters(JsonNode action) {
        List<String> declared = Json.items(action.path("params"))
                .map(parameter -> Json.text(parameter, "/name"))
                .toList();
        for (String name : new TreeSet<>(request.parameters().keySet())) {
            if (!declared.contains(name)) {
                throw Failure.invalid(
                        "The action " + request.action() + " of " + target.subject() + " has no parameter \"" + name
                                + "\".",
                        declared.isEmpty()
                                ? "Leave out " + argument("parameters") + "."
                                : NameSuggestions.suggest(name, declared));
            }
        }
        if (request.parameters().isEmpty() && !declared.isEmpty()) {
            throw Failure.invalid(
                    "The action " + request.action() + " of " + target.subject() + " has parameters: "
                            + String.join(", ", declared) + ".",
                    "Set them with " + argument("parameters") + ".");
        }
    }

    private Failure unknown() {
        // The nearest name would be promote-full, which does much more than "kubectl argo rollouts promote".
        boolean promote = request.action().equals("promote")
                && ArgoRollout.of(target, live).isPresent();
        return Failure.invalid(
                target.subject() + " has no action \"" + request.action() + "\".",
                promote
                        ? "Use resume to continue to the next pause, or promote-full to skip all remaining steps."
                        : offered());
    }

    private String offered() {
        List<String> enabled = actions.keySet().stream().filter(this::isOffered).toList();
        return enabled.isEmpty() ? "It offers no action now." : "It offers: " + String.join(", ", enabled) + ".";
    }
}
