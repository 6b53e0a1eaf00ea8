package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.project.ProjectKind;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Checks what an Application needs on the server, asking about each project once. */
@Restricted(NoExternalUse.class)
public final class ApplicationAccess {
    private final PlanningContext planning;
    private final Map<String, Boolean> readable = new ConcurrentHashMap<>();
    private final Map<String, Boolean> missingProjects = new ConcurrentHashMap<>();

    public ApplicationAccess(PlanningContext planning) {
        this.planning = planning;
    }

    /** An application that no list shows is only absent if this credential would have seen it. */
    void checkVisible(DeclaredObject declared) {
        JsonNode tree = declared.document().tree();
        String project =
                tree.has("spec") ? ApplicationFinder.id(tree, planning.server()).project() : "*";
        String namespace = declared.subject().namespace();
        String scope = project + "/" + (namespace == null ? "" : namespace + "/");
        if (!mayRead(scope + "*") && !mayRead(scope + declared.subject().name())) {
            planning.problems()
                    .add(
                            declared.document(),
                            "/metadata/name",
                            "Argo CD does not show it to \"" + planning.server().user()
                                    + "\", so it may not exist, or may be hidden. Grant the permission \"applications, get, "
                                    + scope
                                    + declared.subject().name() + "\""
                                    + (tree.has("spec") ? "." : ", or add spec.project to its manifest."));
        }
    }

    /** Names are shared by all projects, and Argo CD only denies a request for one that is another project's. */
    public static Failure nameMayBeTaken(DeclaredObject declared, ApiError denial) {
        return new Failure(
                        "The name of " + declared.subject() + " may be taken in another project, which \""
                                + declared.planning().server().user() + "\" cannot see.",
                        List.of(denial.explanation().cause()),
                        "Choose another name. If that object is yours, grant this permission to the account or role in Argo CD's RBAC policy.")
                .causedBy(denial);
    }

    private boolean mayRead(String object) {
        return readable.computeIfAbsent(object, key -> planning.client().may("get", "applications", key));
    }

    /** Returns whether the project will exist. A missing one stops an apply. A plan only warns, since an earlier step may create it. */
    public boolean checkProject(DeclaredObject declared, String project) {
        if (planning.declared().contains(new Subject(ArgoCdCrds.PROJECT, project, null))
                || !missingProjects.computeIfAbsent(project, this::isMissing)) {
            return true;
        }
        String message = declared.document().about("/spec/project", missingProject(project));
        if (planning.context().options().action().writes()) {
            planning.problems().add(message);
        } else {
            planning.context().log().warn(message);
        }
        return false;
    }

    public static String missingProject(String project) {
        return "its project \"" + project + "\" does not exist. Apply the project first, or correct the name.";
    }

    private boolean isMissing(String project) {
        try {
            return planning.context()
                    .retry()
                    .call(() -> ProjectKind.read(project, planning.client()))
                    .isMissingNode();
        } catch (ApiError e) {
            if (e.denied()) {
                return false;
            }
            throw e;
        }
    }
}
