package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.cluster.ClusterFingerprints;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds live objects of one kind, and masks their secrets. */
@Restricted(NoExternalUse.class)
public record ObjectLookup(ObjectKind kind, ObjectQuery query, PlanningContext planning) {
    /** Fails where a name matches nothing. */
    public List<ObjectNode> find() {
        List<ObjectNode> all = kind.list(query, planning).stream()
                .filter(query.selector()::matches)
                .sorted(Comparator.comparing(live -> subject(live).qualifiedName()))
                .toList();
        List<ObjectNode> found = query.names().isEmpty()
                ? all
                : query.names().stream()
                        .flatMap(name -> named(name, all).stream())
                        .distinct()
                        .toList();
        return found.stream().map(this::shown).toList();
    }

    /** A cluster or a repository is also found by the name in its spec, and a host key by its host. */
    private List<ObjectNode> named(String name, List<ObjectNode> all) {
        List<Function<ObjectNode, String>> spellings = List.of(
                live -> subject(live).qualifiedName(),
                live -> Json.text(live, "/metadata/namespace") + "/"
                        + subject(live).name(),
                live -> Json.text(live, "/spec/name") + Json.text(live, "/spec/host"));
        return spellings.stream()
                .map(spelling -> all.stream()
                        .filter(spelling.andThen(name::equals)::apply)
                        .toList())
                .filter(matches -> !matches.isEmpty())
                .findFirst()
                .orElseThrow(() -> missing("is named \"" + name + "\""));
    }

    private Subject subject(ObjectNode live) {
        return kind.subject(Document.generated("", live), planning.server());
    }

    private ObjectNode shown(ObjectNode live) {
        ObjectNode object = Json.object().put("kind", kind.name()).setAll(live.deepCopy());
        object.withObjectProperty("metadata").remove("managedFields");
        if (object.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove(ClusterFingerprints.ANNOTATION);
        }
        return new LiveObjectMasker(planning.context().secrets()).maskIn(object);
    }

    private Failure missing(String what) {
        return new Failure(
                "No " + kind.name() + " that \"" + planning.server().user() + "\" can see " + what + ".",
                "Check the spelling, and this credential's permissions.");
    }
}
