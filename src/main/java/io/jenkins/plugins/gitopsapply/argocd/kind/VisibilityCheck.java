package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Tells an absent repository or cluster from one that RBAC hides, which a list leaves out just the same. */
@Restricted(NoExternalUse.class)
public final class VisibilityCheck {
    private VisibilityCheck() {}

    /** @param object its URL, after its project and a slash if it has one */
    public static void check(Document document, String resource, String object, PlanningContext planning) {
        if (!planning.client().may("get", resource, "*") && !mayRead(resource, object, planning)) {
            planning.problems()
                    .add(
                            document,
                            "",
                            "Argo CD does not show it to \"" + planning.server().user()
                                    + "\", so it may not exist, or may be hidden. Grant the permission \"" + resource
                                    + ", get, " + object
                                    + "\".");
        }
    }

    /** The URL goes as one segment, to keep its "//". Argo CD's router cuts a path off at a colon in its last part. */
    private static boolean mayRead(String resource, String object, PlanningContext planning) {
        ApiRoute route =
                ApiRoute.to("account", "can-i", resource, "get", object + (object.matches(".*:[^/]*") ? ":" : ""));
        return Json.text(planning.client().get("check this credential's permissions", route), "/value")
                .equals("yes");
    }
}
