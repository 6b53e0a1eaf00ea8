package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.render.Installation;
import io.jenkins.plugins.gitopsapply.flux.render.ReleaseSource;
import io.jenkins.plugins.gitopsapply.git.Author;
import io.jenkins.plugins.gitopsapply.git.Remote;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Look;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The job of {@code flux bootstrap git} and of Terraform's {@code flux_bootstrap_git}. */
public record FluxBootstrap(
        ClusterAccess cluster,
        Remote remote,
        Commits commits,
        Sync sync,
        Pull pull,
        ReleaseSource release,
        Installation installation,
        Choices choices)
        implements Operation {
    @Override
    public List<String> secrets() {
        return Stream.of(
                        Stream.ofNullable(remote.credential()).flatMap(credential -> credential.secrets().stream()),
                        Stream.ofNullable(remote.proxy()).flatMap(proxy -> Stream.ofNullable(proxy.password())),
                        Stream.ofNullable(commits.author().signingKey()).map(Author.SigningKey::passphrase),
                        pull.secrets())
                .flatMap(values -> values)
                .toList();
    }

    @Override
    public Set<String> claims(Context context) {
        return Set.of("Flux in " + sync.folder(installation.namespace()) + " of "
                + Digest.fingerprint(Json.tree(Origin.repository(remote.url()))));
    }

    @Override
    public Proposal plan(Context context) {
        var problems = new Problems();
        problems.collect(() -> remote.address("url"));
        commits.check(problems);
        sync.check(problems);
        pull.check(problems, remote, installation);
        release.check(problems);
        installation.check(problems);
        problems.throwIfAny();

        var live = new LiveCluster(cluster, context);

        return context.options().action().destroys()
                ? new Uninstall(this, live).propose()
                : new Install(this, live, context).propose();
    }

    @Override
    public Look look(JsonNode pending, Context context) {
        var kubernetes = new Kubernetes(cluster, context.deadline(), context.secrets());
        return context.options().action().destroys()
                ? Removal.look(pending, kubernetes)
                : new Reconciliation(pending, this, kubernetes, context).look();
    }

    String target(LiveCluster live) {
        return remote.address("url") + " and " + live.kubernetes().server();
    }
}
