package io.jenkins.plugins.gitopsapply.argocd.action;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A resource action, and what to run it on.
 *
 * @param application {@code NAME} or {@code NAMESPACE/NAME}
 * @param resources as {@code GROUP:KIND:NAME} or {@code GROUP:KIND:NAMESPACE/NAME}; a name of {@code *} means all
 */
@Restricted(NoExternalUse.class)
public record ActionRequest(String application, String action, List<String> resources, Map<String, String> parameters)
        implements Serializable {
    public ActionRequest {
        resources = List.copyOf(resources);
        parameters = Map.copyOf(parameters);
        if (!application.matches("([^\\s/]+/)?[^\\s/]+")) {
            throw Failure.invalid(argument("name") + " is blank or malformed.", "Write it as NAME or NAMESPACE/NAME.");
        }
        if (action.isBlank()) {
            throw Failure.invalid(argument("resourceAction") + " is blank.", "Name an action, such as restart.");
        }
        if (resources.isEmpty()) {
            throw Failure.invalid(
                    argument("resources") + " names no resource.", "Name one, such as apps:Deployment:web.");
        }
    }

    Subject applicationSubject() {
        int slash = application.indexOf('/');
        return new Subject(
                ArgoCdCrds.APPLICATION,
                application.substring(slash + 1),
                slash < 0 ? null : application.substring(0, slash));
    }
}
