package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What to do about a failed sync, where Kubernetes' message tells a known cause. */
final class SyncRemedy {
    private static final Pattern MISSING_NAMESPACE = Pattern.compile("namespaces \"([^\"]+)\" not found");
    private static final Pattern IMMUTABLE =
            Pattern.compile("field is immutable|updates to statefulset spec for fields other than");
    private static final Pattern MISSING_KIND = Pattern.compile("Make sure the \"[^\"]+\" CRD is installed");
    private static final Pattern TOO_LARGE = Pattern.compile("metadata\\.annotations: Too long");

    private SyncRemedy() {}

    static String of(ApplicationState state) {
        String messages = state.operation().message() + "\n"
                + String.join("\n", state.operation().failures());
        Matcher namespace = MISSING_NAMESPACE.matcher(messages);
        if (namespace.find()) {
            return namespace.group(1).equals(Json.text(state.application(), "/spec/destination/namespace"))
                    ? "Add CreateNamespace=true to the application's syncPolicy.syncOptions, or create the namespace."
                    : "Add the namespace \"" + namespace.group(1)
                            + "\" to the source. CreateNamespace=true creates only the destination's.";
        }
        if (IMMUTABLE.matcher(messages).find()) {
            return "Undo that change, or sync with force, which deletes the resource and creates it again.";
        }
        if (TOO_LARGE.matcher(messages).find()) {
            return "Add ServerSideApply=true to the application's syncPolicy.syncOptions.";
        }
        return MISSING_KIND.matcher(messages).find()
                ? "Install the CRD first. If this sync installs it, add the sync option SkipDryRunOnMissingResource=true."
                : "Fix that and run again.";
    }
}
