package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.ApplicationAccess;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Finds what a project, or this credential's permissions, would make Argo CD refuse. */
record PermissionCheck(ServerAfterRun server, PlanningContext planning) {
    private static final int MOST_NAMED = 10;

    List<String> warnings(PlannedApplication application) {
        String project = application.id().project();
        if (server.project(project).filter(JsonNode::isMissingNode).isPresent()) {
            return List.of(application.about("/spec/project", ApplicationAccess.missingProject(project)));
        }
        var warnings = new ArrayList<String>();
        BiConsumer<String, String> warn = (pointer, sentence) -> warnings.add(application.about(pointer, sentence));
        checkMove(application, warn);
        server.rules(project).ifPresent(rules -> check(application, rules, warn));
        return warnings;
    }

    /** A credential that may not update it at all is one for plans, and says nothing about the one that applies. */
    private void checkMove(PlannedApplication application, BiConsumer<String, String> warn) {
        String to = application.id().project();
        String from = application.liveProject().orElse(to);
        String name = "/" + application.id().subject().qualifiedName();
        // A role of a project that this run changes may be about to grant the permission.
        boolean mayBeGranted = Optional.ofNullable(planning.planned().projects().get(to))
                .filter(changed -> !changed.project().at("/spec/roles").isEmpty())
                .isPresent();
        if (!from.equals(to)
                && !application.generated()
                && !mayBeGranted
                && !server.may("create", "applications", to + name)
                && server.may("update", "applications", from + name)) {
            warn.accept(
                    "/spec/project",
                    "\"" + planning.server().user() + "\" may not move it from the project \"" + from + "\" to \"" + to
                            + "\". Grant the permission \"applications, create, " + to + name + "\".");
        }
    }

    private void check(PlannedApplication application, ProjectRules rules, BiConsumer<String, String> warn) {
        String denies = "its project \"" + application.id().project() + "\" does not permit ";
        String namespace = application.id().subject().namespace();
        if (namespace != null && !rules.permitsApplicationsIn(namespace)) {
            warn.accept(
                    "/metadata/namespace",
                    denies + "applications in the namespace \"" + namespace
                            + "\". Add it to the project's sourceNamespaces.");
        }
        application.repositories().forEach((pointer, url) -> {
            if (!rules.permitsSource(url)) {
                warn.accept(
                        pointer, denies + "the repository " + url + ". Correct the URL, or the project's sourceRepos.");
            }
        });
        checkDestination(application, rules, denies).ifPresent(sentence -> warn.accept("/spec/destination", sentence));
    }

    private Optional<String> checkDestination(PlannedApplication application, ProjectRules rules, String denies) {
        JsonNode destination = application.spec().path("destination");
        String named = Json.text(destination, "/server") + Json.text(destination, "/name");
        String namespace = Json.text(destination, "/namespace");
        Optional<KnownCluster> cluster = server.cluster(destination);
        if (cluster.isEmpty() && server.may("get", "clusters", "*")) {
            return Optional.of("the cluster " + named
                    + " is not registered in Argo CD. Apply the cluster first, or correct the destination.");
        }
        if (!rules.permitsDestination(cluster.orElse(KnownCluster.ofDestination(destination)), namespace)) {
            return Optional.of(denies + "the namespace \"" + namespace + "\" in the cluster " + named
                    + ". Correct the destination, or the project's destinations.");
        }
        return cluster.filter(known -> rules.permitsOnlyScopedClusters()
                        && !known.project().equals(application.id().project()))
                .map(
                        known -> denies + "the cluster " + named
                                + ", because it has permitOnlyProjectScopedClusters. Use a cluster that is scoped to the project.");
    }

    /** Argo CD refuses to narrow a project under its applications, which need not be in the input. */
    Optional<String> ofNarrowing(PlannedObjects.ChangedProject changed, Set<Subject> judged) {
        ProjectRules before = ProjectRules.of(changed.live(), List.of(), List.of(), List.of());
        ProjectRules after = ProjectRules.of(changed.project(), List.of(), List.of(), List.of());
        if (changed.live().isMissingNode()
                || planning.client().core()
                || (before.sourceRepos().equals(after.sourceRepos())
                        && before.destinations().equals(after.destinations()))) {
            return Optional.empty();
        }
        List<String> names = ApplicationFinder.inProject(changed.document().name(), planning.client())
                .filter(live -> !Metadata.terminating(live) && losesPermission(live.path("spec"), before, after))
                .map(live -> ApplicationFinder.subject(live, planning.server()))
                .filter(subject -> !judged.contains(subject) && !planning.deletes(subject))
                .map(Subject::qualifiedName)
                .sorted()
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(changed.document()
                        .about(
                                "/spec",
                                "it would no longer permit the source or the destination of these applications: "
                                        + ShortList.inSentence(names, MOST_NAMED, name -> name)
                                        + ". Move or destroy them first."));
    }

    private boolean losesPermission(JsonNode spec, ProjectRules before, ProjectRules after) {
        String namespace = Json.text(spec, "/destination/namespace");
        return PlannedApplication.sourcesOf(spec).stream()
                        .map(source -> Json.text(source, "/repoURL"))
                        .anyMatch(url -> before.permitsSource(url) && !after.permitsSource(url))
                || server.cluster(spec.path("destination"))
                        .filter(cluster -> before.permitsDestination(cluster, namespace)
                                && !after.permitsDestination(cluster, namespace))
                        .isPresent();
    }
}
