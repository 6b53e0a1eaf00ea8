package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Finds why Argo CD would refuse a run's Applications, or could not deploy them. These are warnings, since an earlier
 * step may be about to fix them. It writes nothing, and is silent about what this credential cannot check.
 */
@Restricted(NoExternalUse.class)
public final class FailurePrediction {
    private static final int MOST_SHOWN = 100;
    private static final Set<String> DEPLOYED_KINDS =
            Set.of(ArgoCdCrds.APPLICATION, ArgoCdCrds.APPLICATION_SET, ArgoCdCrds.PROJECT);

    private final PlanningContext planning;
    private final List<Subject> changedAccess;
    private final PermissionCheck permissions;
    private final SourceCheck sources;

    public FailurePrediction(List<Document> declared, List<Change> changes, PlanningContext planning) {
        var server = new ServerAfterRun(declared, planning);
        this.planning = planning;
        this.changedAccess = changes.stream()
                .filter(change -> change.action() != Change.Action.NONE && !DEPLOYED_KINDS.contains(change.kind()))
                .map(Change::subject)
                .toList();
        this.permissions = new PermissionCheck(server, planning);
        this.sources = new SourceCheck(server, changedAccess, planning);
    }

    /** Masked, and with arguments as the user spells them. */
    public List<String> warnings() {
        List<PlannedApplication> all = planning.planned().applications().stream()
                .filter(PlannedApplication::isKnown)
                .toList();
        Map<Boolean, List<PlannedApplication>> byStaying =
                all.stream().collect(Collectors.partitioningBy(PlannedApplication::staysInPlace));
        List<PlannedApplication> staying = byStaying.getOrDefault(true, List.of());
        var warnings = new ArrayList<String>();
        staying.stream()
                .filter(application -> !application.refreshed())
                .flatMap(this::ofConditions)
                .forEach(warnings::add);
        // An apply is about to get Argo CD's own answer, and should not wait for this one too.
        boolean wanted = !planning.context().options().action().writes()
                || planning.settings().has(ApplyOptions.Switch.STRICT);
        if (wanted && planning.problems().isEmpty()) {
            warnings.addAll(ask(byStaying.getOrDefault(false, List.of()), staying));
        }
        return ShortList.asLines(warnings, MOST_SHOWN, planning.context().log()::shown, " like these");
    }

    private Stream<String> ofConditions(PlannedApplication application) {
        Stream<String> invalid = invalidSpec(application).stream()
                .filter(error -> !permissionsMayChange(application))
                .map(error -> application.about(
                        "/spec",
                        "Argo CD does not accept it: " + error.replaceFirst("\\.?$", ".")
                                + " Correct it, or its project."));
        return validates() ? Stream.concat(invalid, sources.ofConditions(application)) : invalid;
    }

    private List<String> ask(List<PlannedApplication> moving, List<PlannedApplication> staying) {
        var warnings = new ArrayList<String>();
        List<PlannedApplication> judged = Stream.concat(
                        moving.stream(), staying.stream().filter(this::permissionsMayChange))
                .toList();
        Set<Subject> denied = new HashSet<>();
        List<List<String>> denials = Parallel.map(judged, permissions::warnings);
        for (int i = 0; i < judged.size(); i++) {
            if (warnings.addAll(denials.get(i))) {
                denied.add(judged.get(i).id().subject());
            }
        }
        Set<Subject> leaving = moving.stream()
                .map(application -> application.id().subject())
                .collect(Collectors.toCollection(HashSet::new));
        leaving.addAll(denied);
        planning.planned()
                .projects()
                .values()
                .forEach(project -> permissions.ofNarrowing(project, leaving).ifPresent(warnings::add));
        if (validates() && !planning.client().core()) {
            // A repository that the project denies must not be read under another project.
            warnings.addAll(sources.warnings(moving.stream()
                    .filter(application -> !denied.contains(application.id().subject()))
                    .toList()));
        }
        return warnings;
    }

    /** Whether this run changes its project, or something else that may make its spec valid. */
    private boolean permissionsMayChange(PlannedApplication application) {
        Set<String> projects = planning.planned().projects().keySet();
        return projects.contains(application.id().project())
                || (!(projects.isEmpty() && changedAccess.isEmpty())
                        && !invalidSpec(application).isEmpty());
    }

    private static List<String> invalidSpec(PlannedApplication application) {
        return ApplicationConditions.messages(application.live(), "InvalidSpecError");
    }

    private boolean validates() {
        return !planning.settings().has(ApplyOptions.Switch.SKIP_VALIDATION);
    }
}
