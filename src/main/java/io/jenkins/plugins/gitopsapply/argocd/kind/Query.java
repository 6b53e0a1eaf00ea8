package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import java.util.List;

/**
 * Which live objects are wanted.
 *
 * @param names none for any; each may start with its namespace or project and a slash
 */
public record Query(List<String> names, LabelSelector selector) {
    static final Query ALL = new Query(List.of(), LabelSelector.ANY);

    public Query {
        names = List.copyOf(names);
    }
}
