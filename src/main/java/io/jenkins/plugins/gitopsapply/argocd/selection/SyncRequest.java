package io.jenkins.plugins.gitopsapply.argocd.selection;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.check.ApplicationCheck;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How applications are to be synced.
 *
 * @param revision what to sync in place of the spec's targetRevision
 * @param resources the only ones to sync, as {@code GROUP:KIND:NAME} or {@code GROUP:KIND:NAMESPACE/NAME}
 * @param hardRefresh whether Argo CD first drops the manifests that it has cached
 * @param evenIfSynced whether to sync an application that is deployed already, and so run its hooks again
 */
@Restricted(NoExternalUse.class)
public record SyncRequest(
        @Nullable String revision,
        List<String> options,
        List<String> resources,
        boolean hardRefresh,
        boolean evenIfSynced)
        implements Serializable {
    private static final Pattern RESOURCE = Pattern.compile("[^\\s:/]*:[^\\s:/]+:([^\\s:/]+/)?[^\\s/]+");
    private static final int MOST_NAMED = 20;

    public SyncRequest {
        options = List.copyOf(options);
        resources = List.copyOf(resources);
        if (revision != null && revision.isBlank()) {
            throw Failure.invalid(
                    argument("revision") + " is blank.", "Check where its value comes from, or leave it out.");
        }
        for (String option : options) {
            ApplicationCheck.syncOptionProblem(option).ifPresent(problem -> {
                throw Failure.invalid(
                        "\"" + option + "\" in " + argument("syncOptions") + " " + problem,
                        "Nothing was synced. Fix this and run again.");
            });
        }
        for (String resource : resources) {
            if (!RESOURCE.matcher(resource).matches()) {
                throw Failure.invalid(
                        "\"" + resource + "\" in " + argument("resources") + " does not name a resource.",
                        "Write it like apps:Deployment:web, or :ConfigMap:shop/settings for the core group.");
            }
        }
    }

    /** The entries of the application's status that were asked for. Argo CD would ignore a name that matches none. */
    List<JsonNode> pick(SelectedApplication target, ApplicationState state) {
        List<JsonNode> all = state.resources().toList();
        return resources.stream()
                .map(wanted -> {
                    List<JsonNode> fitting = all.stream()
                            .filter(each -> fits(wanted, ResourceId.of(each)))
                            .toList();
                    if (fitting.size() == 1) {
                        return fitting.get(0);
                    }
                    throw target.refusal(
                            (fitting.isEmpty() ? "has no resource " : "has more than one resource ") + wanted
                                    + ". It has:",
                            (fitting.isEmpty() ? all : fitting)
                                    .stream()
                                            .limit(MOST_NAMED)
                                            .map(each -> ResourceId.of(each).toString())
                                            .toList(),
                            "Name one of these in " + argument("resources") + ".");
                })
                .toList();
    }

    private static boolean fits(String wanted, ResourceId resource) {
        return wanted.equals(resource.toString())
                || wanted.equals(resource.in("").toString());
    }
}
