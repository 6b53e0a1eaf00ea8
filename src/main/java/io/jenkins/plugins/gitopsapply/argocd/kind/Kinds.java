package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Every kind, with those that others depend on first. */
public final class Kinds {

    private static final List<Kind> ALL = List.of(
            new TlsCertificateKind(),
            new KnownHostKind(),
            new GpgKeyKind(),
            new RepositoryCredentialsKind(),
            new ProjectKind(),
            new RepositoryKind(),
            new ClusterKind(),
            new ApplicationKind(),
            new ApplicationSetKind());

    /** The argocd program's words. */
    private static final Map<String, String> ALIASES = Map.of(
            "app", Crds.APPLICATION,
            "appset", Crds.APPLICATION_SET,
            "proj", Crds.PROJECT,
            "project", Crds.PROJECT,
            "repo", "Repository",
            "repocreds", "RepositoryCredentials",
            "gpg", "GPGKey");

    private Kinds() {}

    public static List<Kind> all() {
        return ALL;
    }

    /** Core mode has only the kinds that are Kubernetes objects of their own. */
    public static boolean reachable(Kind kind, Client client) {
        return !client.core()
                || List.of(Crds.PROJECT, Crds.APPLICATION, Crds.APPLICATION_SET).contains(kind.name());
    }

    public static List<String> names() {
        return ALL.stream().map(Kind::name).toList();
    }

    /** The kind with this name, in any case, or with this alias. */
    public static Kind named(String word) {
        String name = ALIASES.getOrDefault(word, word);
        return ALL.stream()
                .filter(kind -> kind.name().toLowerCase(Locale.ROOT).equals(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new Failure("\"" + word + "\" is not a kind.", Spelling.suggest(word, names())));
    }
}
