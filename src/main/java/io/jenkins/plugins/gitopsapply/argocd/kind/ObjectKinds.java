package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.ApplicationKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.applicationset.ApplicationSetKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.cluster.ClusterKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.project.ProjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositoryCredentialsKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositoryKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.trust.GpgKeyKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.trust.KnownHostKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.trust.TlsCertificateKind;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Every kind, with those that others depend on first. */
@Restricted(NoExternalUse.class)
public final class ObjectKinds {

    private static final List<ObjectKind> ALL = List.of(
            new TlsCertificateKind(),
            new KnownHostKind(),
            new GpgKeyKind(),
            new RepositoryCredentialsKind(),
            new ProjectKind(),
            new RepositoryKind(),
            new ClusterKind(),
            new ApplicationKind(),
            new ApplicationSetKind());

    /** The names that the argocd command line uses. */
    private static final Map<String, String> ALIASES = Map.of(
            "app", ArgoCdCrds.APPLICATION,
            "appset", ArgoCdCrds.APPLICATION_SET,
            "proj", ArgoCdCrds.PROJECT,
            "project", ArgoCdCrds.PROJECT,
            "repo", "Repository",
            "repocreds", "RepositoryCredentials",
            "gpg", "GPGKey");

    private ObjectKinds() {}

    public static List<ObjectKind> all() {
        return ALL;
    }

    /** Core mode has only the kinds that are Kubernetes objects of their own. */
    public static boolean reachable(ObjectKind kind, ArgoCdClient client) {
        return !client.core()
                || List.of(ArgoCdCrds.PROJECT, ArgoCdCrds.APPLICATION, ArgoCdCrds.APPLICATION_SET)
                        .contains(kind.name());
    }

    public static List<String> names() {
        return ALL.stream().map(ObjectKind::name).toList();
    }

    /** The kind with this name, in any case, or with this alias. */
    public static ObjectKind named(String word) {
        String name = ALIASES.getOrDefault(word, word);
        return ALL.stream()
                .filter(kind -> kind.name().toLowerCase(Locale.ROOT).equals(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        argument("kind") + " is \"" + word + "\", which is not a kind.",
                        NameSuggestions.suggest(word, names())));
    }
}
