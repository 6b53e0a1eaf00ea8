package io.jenkins.plugins.gitopsapply.argocd.check;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds values that only stand for a secret, and would overwrite the real one. */
@Restricted(NoExternalUse.class)
public final class PlaceholderCheck {
    private PlaceholderCheck() {}

    public static void refuseMasks(Document document, Problems problems) {
        refuse(
                document,
                text -> text.contains(Secrets.MASK),
                "is masked, as in an export. Put the real value or a secret variable there.",
                problems);
    }

    /** Not for Argo CD's own resources, in which it replaces variables of its own. */
    public static void refuseVariables(Document document, Problems problems) {
        refuse(
                document,
                text -> text.strip().matches("\\$\\{\\w+}"),
                "is a variable that was not given. Pass it with " + argument("secretVars") + ".",
                problems);
    }

    private static void refuse(Document document, Predicate<String> test, String message, Problems problems) {
        Json.scalars(document.tree(), value -> test.test(value.asText()))
                .keySet()
                .forEach(pointer -> problems.addAbout(document, pointer, message));
    }
}
