package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.HashMap;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The Applications that need a project, a cluster or a repository. Argo CD cannot finish deleting one once that is gone.
 *
 * @param project the only one that they can be in; empty for any
 */
@Restricted(NoExternalUse.class)
public record DependentApplications(
        Subject needed, String project, Predicate<JsonNode> needs, PlanningContext planning) {
    private static final int MOST_NAMED = 10;

    public static DependentApplications ofProject(Subject project, PlanningContext planning) {
        return new DependentApplications(
                project,
                project.name(),
                application -> ApplicationFinder.id(application, planning.server())
                        .project()
                        .equals(project.name()),
                planning);
    }

    /** Names those that will still need it after this run. */
    public Optional<String> staying() {
        var after = new HashMap<Subject, JsonNode>();
        live().filter(application -> !Metadata.terminating(application))
                .forEach(application -> after.put(subject(application), application));
        after.putAll(planning.finalStates());
        String names = after.entrySet().stream()
                .filter(each -> each.getValue().isObject() && needs.test(each.getValue()))
                .map(each -> each.getKey().qualifiedName())
                .sorted()
                .limit(MOST_NAMED)
                .collect(joining(", "));
        return Optional.of(names).filter(text -> !text.isEmpty());
    }

    public void refuseIfAnyStay(Document document) {
        staying()
                .ifPresent(names -> planning.problems()
                        .add(
                                document,
                                "/metadata/name",
                                "these applications still use it: " + names + ". Destroy or move them first."));
    }

    /** Waits until none needs it, and fails for one that has started to use it since the plan was made. */
    public void awaitAll() {
        await(application -> {
            if (!Metadata.terminating(application) && !planning.finalStates().containsKey(subject(application))) {
                throw PreconditionCheck.changedSincePlan(needed, subject(application) + " uses it now");
            }
            return true;
        });
    }

    /** Waits for those that are being deleted, or are about to be. */
    public void awaitLeaving() {
        await(application -> Metadata.terminating(application)
                || planning.finalStates()
                        .getOrDefault(subject(application), application)
                        .isMissingNode());
    }

    private void await(Predicate<JsonNode> awaited) {
        planning.context()
                .await(() -> live().filter(needs.and(awaited))
                        .findFirst()
                        .map(application -> needed + " is still used by " + subject(application)));
    }

    private Stream<JsonNode> live() {
        return ApplicationFinder.inProject(project, planning.client());
    }

    private Subject subject(JsonNode application) {
        return ApplicationFinder.subject(application, planning.server());
    }
}
