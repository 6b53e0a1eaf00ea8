package io.jenkins.plugins.gitopsapply.argocd.get;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Which objects a get reads. With only a kind, it reads all of that kind.
 *
 * @param kind a kind's name or alias, or {@link #ALL}
 * @param unowned whether to read only those that no owner, ApplicationSet or parent application manages
 */
@Restricted(NoExternalUse.class)
public record GetFilter(
        String kind,
        List<String> names,
        @Nullable String selector,
        @Nullable String project,
        boolean unowned) implements Serializable {
    public static final String ALL = "all";

    public GetFilter {
        names = List.copyOf(names);
        if (names.stream().anyMatch(String::isBlank) || (selector != null && selector.isBlank())) {
            throw Failure.invalid(
                    argument("name") + " or " + argument("selector") + " is blank.",
                    "Check where its value comes from.");
        }
        if (project != null && project.isBlank()) {
            throw Failure.invalid(argument("project") + " is blank.", "Check where its value comes from.");
        }
        if (!names.isEmpty() && selector != null) {
            throw Failure.invalid(
                    argument("name") + " cannot be used with " + argument("selector") + ".", "Remove one of them.");
        }
        if (!names.isEmpty() && kind.equals(ALL)) {
            throw Failure.invalid(
                    argument("name") + " cannot be used with all kinds.", "Name one kind in " + argument("kind") + ".");
        }
    }

    public boolean allKinds() {
        return kind.equals(ALL);
    }

    List<ObjectKind> kinds() {
        return allKinds() ? ObjectKinds.all() : List.of(ObjectKinds.named(kind));
    }

    ObjectQuery query() {
        return new ObjectQuery(names, new LabelSelector(requireNonNullElse(selector, "")));
    }

    boolean inProject(JsonNode object) {
        return project == null || project.equals(projectOf(object));
    }

    /** Empty for an object that belongs to none. */
    static String projectOf(JsonNode object) {
        return switch (Json.text(object, "/kind")) {
            case ArgoCdCrds.PROJECT -> Json.text(object, "/metadata/name");
            case ArgoCdCrds.APPLICATION_SET -> Json.text(object, "/spec/template/spec/project");
            case ArgoCdCrds.APPLICATION -> {
                String named = Json.text(object, "/spec/project");
                yield named.isEmpty() ? "default" : named;
            }
            default -> Json.text(object, "/spec/project");
        };
    }
}
