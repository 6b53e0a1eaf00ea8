package io.jenkins.plugins.gitopsapply.report;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The objects of a plan that are created with nothing to show but their names, as most of Flux's are. Where there are
 * many, the console counts them by kind. The reports list each.
 */
@Restricted(NoExternalUse.class)
public final class PlainCreations {
    private static final int MOST_LISTED = 5;

    private final List<Change> changes;
    private final Set<Subject> subjects;

    private PlainCreations(List<Change> changes) {
        this.changes = changes;
        this.subjects = changes.stream().map(Change::subject).collect(Collectors.toSet());
    }

    public static PlainCreations among(List<Change> all) {
        List<Change> plain = all.stream()
                .filter(change -> change.action() == Change.Action.CREATE
                        && change.diff().isEmpty()
                        && change.notes().isEmpty()
                        && change.resources().isEmpty())
                .toList();
        return new PlainCreations(plain.size() > MOST_LISTED ? plain : List.of());
    }

    public boolean include(Change change) {
        return subjects.contains(change.subject());
    }

    public int count() {
        return changes.size();
    }

    /** Such as "32 objects: Namespace (1), CustomResourceDefinition (11)". */
    public Optional<String> summary() {
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(changes.size() + " objects: "
                        + changes.stream()
                                .collect(Collectors.groupingBy(Change::kind, LinkedHashMap::new, Collectors.counting()))
                                .entrySet()
                                .stream()
                                .map(kind -> kind.getKey() + " (" + kind.getValue() + ")")
                                .collect(joining(", ")));
    }
}
