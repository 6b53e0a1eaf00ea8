package io.jenkins.plugins.gitopsapply.argocd.get;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How a get shows its objects.
 *
 * @param export whether to give manifests that can be applied, in place of spec and status
 * @param includeGenerated whether an export also has what an ApplicationSet or a parent application manages
 * @param table {@code status}, {@code history} or {@code resources}
 */
@Restricted(NoExternalUse.class)
public record GetOutput(
        boolean export, boolean includeGenerated, @Nullable String table) implements Serializable {
    public GetOutput {
        if (table != null && !ObjectTable.words().contains(table)) {
            throw Failure.invalid(
                    argument("table") + " is \"" + table + "\", which is not a table.",
                    NameSuggestions.suggest(table, ObjectTable.words()));
        }
        if (table != null && export) {
            throw Failure.invalid(
                    argument("table") + " cannot be used with " + argument("export") + ".", "Remove one of them.");
        }
        if (includeGenerated && !export) {
            throw Failure.invalid(
                    argument("includeGenerated") + " needs " + argument("export")
                            + ": only an export leaves objects out.",
                    "Add " + argument("export") + ", or remove it.");
        }
    }
}
