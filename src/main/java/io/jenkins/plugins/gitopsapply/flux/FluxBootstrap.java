package io.jenkins.plugins.gitopsapply.flux;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.InstallPlanner;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.MergedBootstrap;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.UninstallPlanner;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.render.InstallOptions;
import io.jenkins.plugins.gitopsapply.flux.render.ReleaseSource;
import io.jenkins.plugins.gitopsapply.flux.wait.FluxDiagnoser;
import io.jenkins.plugins.gitopsapply.flux.wait.FluxWaitMigration;
import io.jenkins.plugins.gitopsapply.flux.wait.ReconciliationWait;
import io.jenkins.plugins.gitopsapply.flux.wait.RemovalWait;
import io.jenkins.plugins.gitopsapply.flux.wait.RolloutWait;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.request.MergeWait;
import io.jenkins.plugins.gitopsapply.host.request.ReportedWait;
import io.jenkins.plugins.gitopsapply.host.request.RequestHosts;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The job of {@code flux bootstrap git} and of Terraform's {@code flux_bootstrap_git}. */
@Restricted(NoExternalUse.class)
public record FluxBootstrap(
        ClusterAccess cluster,
        GitRemote remote,
        CommitOptions commits,
        SyncSettings sync,
        PullCredentials pull,
        ReleaseSource release,
        InstallOptions installation,
        BootstrapOptions options)
        implements Operation {
    @Override
    public List<String> secrets() {
        return Stream.of(
                        Stream.ofNullable(remote.credential()).flatMap(credential -> credential.secrets().stream()),
                        Stream.ofNullable(remote.proxy()).flatMap(proxy -> Stream.ofNullable(proxy.password())),
                        Stream.ofNullable(commits.author().signingKey()).map(CommitAuthor.SigningKey::passphrase),
                        Stream.ofNullable(commits.pullRequest()).flatMap(request -> request.host().secrets().stream()),
                        pull.secrets())
                .flatMap(values -> values)
                .toList();
    }

    @Override
    public Set<String> locks(RunContext context) {
        return Set.of("Flux in " + sync.folder(installation.namespace()) + " of "
                + Digest.fingerprint(Json.tree(GitUrl.repositoryOf(remote.url()))));
    }

    @Override
    public PreparedPlan plan(RunContext context) {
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
                ? new UninstallPlanner(this, live).plan()
                : new InstallPlanner(this, live, context).plan();
    }

    @Override
    public List<Object> clients(RunContext context) {
        return Stream.concat(Stream.of(this, hosts()), FluxDiagnoser.with(cluster, context).stream())
                .toList();
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(
                RolloutWait.class,
                ReconciliationWait.class,
                RemovalWait.class,
                MergeWait.class,
                ReportedWait.class,
                MergedBootstrap.class);
    }

    @Override
    public JsonNode migrateWait(JsonNode stored) {
        return FluxWaitMigration.fromFormat1(stored);
    }

    public String target(LiveCluster live) {
        return remote.address("url") + " and " + live.kubernetes().server();
    }

    /** Only a run with a pull request may use it. */
    public RequestHosts hosts() {
        return (repository, deadline) ->
                requireNonNull(commits.pullRequest()).host().pullRequestsForPoll(remote, deadline);
    }

    /** @param knownHosts the host keys that the run accepted before the merge */
    public FluxBootstrap afterMerge(String knownHosts) {
        HostTrust given = remote.trust();
        var trust = new HostTrust(
                given.caCertificate(),
                given.allowInsecureHttp(),
                given.knownHosts() + "\n" + knownHosts,
                given.firstUse(),
                given.hostKeyAlgorithms());
        return new FluxBootstrap(
                cluster,
                new GitRemote(remote.url(), remote.credential(), trust, remote.proxy()),
                commits.withoutReview(),
                sync,
                pull,
                release,
                installation,
                options);
    }
}
