package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Which live objects are wanted.
 *
 * @param names none for any; each may start with its namespace or project and a slash
 */
@Restricted(NoExternalUse.class)
public record ObjectQuery(List<String> names, LabelSelector selector) {
    public static final ObjectQuery ALL = new ObjectQuery(List.of(), LabelSelector.ANY);

    public ObjectQuery {
        names = List.copyOf(names);
    }
}
