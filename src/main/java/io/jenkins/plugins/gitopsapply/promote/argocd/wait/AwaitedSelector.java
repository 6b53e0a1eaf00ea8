package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Waits for every application that a selector matches, also for those that appear meanwhile.
 *
 * @param known those that it has matched, and that are still there
 * @param pending those of them that are not ready yet
 */
@JsonTypeName("awaited-selector")
record AwaitedSelector(String selector, AwaitedApplication.WaitSettings settings, List<Subject> known, AllOf pending)
        implements WaitCondition {
    @Override
    public List<Subject> subjects() {
        return known.isEmpty() ? List.of(subject()) : pending.subjects();
    }

    @Override
    public PollResult poll(PollContext context) {
        PollResult polled = pending.poll(context);
        // It is asked last, so that the wait does not end while a set is still making applications.
        JsonNode listed = context.client(ArgoCdClient.class)
                .getOnce(
                        "list applications",
                        ApiRoute.to("applications")
                                .with("selector", selector)
                                .with(
                                        "fields",
                                        "items.metadata.name,items.metadata.namespace,items.metadata.deletionTimestamp"));
        boolean deletion = settings.goal().state() == AwaitedState.DELETED;
        List<Subject> matching = Json.items(listed.path("items"))
                .filter(live -> deletion || !Metadata.terminating(live))
                .map(live -> settings.subject(
                        Json.text(live, "/metadata/namespace") + "/" + Json.text(live, "/metadata/name")))
                .toList();
        List<Subject> added =
                matching.stream().filter(subject -> !known.contains(subject)).toList();
        // One that has gone is forgotten, so that its successor of the same name is waited for.
        List<Subject> all = Stream.concat(matching.stream(), polled.next().subjects().stream())
                .distinct()
                .toList();
        Stream<WaitCondition> started =
                added.stream().map(subject -> AwaitedApplication.start(subject, null, settings, true));
        var next = new AllOf(Stream.concat(((AllOf) polled.next()).conditions().stream(), started)
                .toList());
        var progress = new ArrayList<>(polled.progress());
        added.forEach(subject -> progress.add(
                new Progress(subject, Progress.State.WAITING, "now matches the selector", List.of(), "", null)));
        if (known.isEmpty() || (all.isEmpty() && !deletion)) {
            progress.add(ofSelector(all.isEmpty()));
        }
        return new PollResult(new AwaitedSelector(selector, settings, all, next), progress, polled.interval());
    }

    /** It has an entry in the report only where it has matched nothing at some time. */
    private Progress ofSelector(boolean empty) {
        boolean waits = empty && settings.goal().state() != AwaitedState.DELETED;
        return new Progress(
                subject(),
                waits ? Progress.State.WAITING : Progress.State.READY,
                empty ? "matches no application that \"" + settings.user() + "\" can see" : "matches applications now",
                List.of(),
                waits ? "Check the labels, and this credential's permissions." : "",
                null);
    }

    private Subject subject() {
        return new Subject("Selector", selector, null);
    }
}
