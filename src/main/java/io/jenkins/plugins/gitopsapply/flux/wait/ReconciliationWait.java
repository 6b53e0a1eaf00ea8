package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.cluster.ListedObjects;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits until Flux has fetched and applied this run's commit. What it said before it was asked to reconcile does not count.
 *
 * @param token empty where Flux was up to date, and was not asked to reconcile
 * @param revision null where Flux follows something other than the branch
 * @param matches how each other commit that Flux has reported relates to that revision, so that Git is asked only once
 */
@JsonTypeName("flux-reconciliation")
@Restricted(NoExternalUse.class)
public record ReconciliationWait(
        String namespace,
        String token,
        String branch,
        @Nullable String revision,
        String knownHosts,
        Map<String, RevisionMatch> matches)
        implements WaitCondition {

    public static final String NOTE = "The apply asks Flux to reconcile, by setting " + FluxStatus.REQUESTED_AT
            + " on this and its GitRepository.";

    /** Asks Flux to reconcile now, and returns the token that it will echo when it has. */
    public static String request(LiveCluster live, String namespace) {
        String token = Instant.now().toString();
        ObjectNode patch = FluxStatus.request(token);
        Stream.of(FluxResources.SOURCES, FluxResources.KUSTOMIZATIONS)
                .forEach(kind -> live.run(client -> client.patch(kind.in(namespace), namespace, patch)));
        return token;
    }

    /** Whether Flux is Ready at the commit already, or where it follows none of this run's, at what it has fetched. */
    public static boolean isCurrent(ListedObjects listed, String namespace, Optional<String> commit) {
        JsonNode source = listed.get(new Subject(FluxResources.SOURCE, namespace, namespace));
        JsonNode root = listed.get(new Subject(FluxResources.KUSTOMIZATION, namespace, namespace));
        String fetched = Json.text(source, "/status/artifact/revision");
        return Stream.of(source, root).allMatch(FluxStatus::isReady)
                && fetched.equals(Json.text(root, "/status/lastAppliedRevision"))
                && fetched.endsWith(commit.orElse(""));
    }

    @Override
    public List<Subject> subjects() {
        return List.of(subject(FluxResources.SOURCE), subject(FluxResources.KUSTOMIZATION));
    }

    Subject subject(String kind) {
        return new Subject(kind, namespace, namespace);
    }

    @Override
    public PollResult poll(PollContext context) {
        var poll = new ReconciliationPoll(this, context);
        List<Progress> progress = poll.run();
        return new PollResult(
                new ReconciliationWait(namespace, token, branch, revision, knownHosts, poll.matches()), progress);
    }
}
