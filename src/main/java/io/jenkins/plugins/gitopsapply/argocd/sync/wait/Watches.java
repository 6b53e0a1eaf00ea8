package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.PollResult;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** All that one run still waits for. */
public record Watches(List<Watch> watches) {
    private static final int MOST_NAMED = 20;

    public static Optional<JsonNode> pending(Collection<Watch> watches) {
        return watches.isEmpty() ? Optional.empty() : Optional.of(Json.tree(new Watches(List.copyOf(watches))));
    }

    static Watches of(JsonNode pending) {
        return Json.convert(pending, Watches.class);
    }

    /** The objects whose spec the next look may write. */
    List<Subject> written() {
        return watches.stream().flatMap(watch -> watch.writes().stream()).toList();
    }

    /** An error in looking at one object is that object's alone, unless it is the whole server's. */
    static PollResult look(JsonNode pending, ArgoCdClient client) {
        List<Watch> watches = of(pending).watches();
        var errors = new ConcurrentLinkedQueue<Failure>();
        List<Watch.Seen> seen = Parallel.map(watches, watch -> {
            try {
                return watch.look(client);
            } catch (Deadline.Aborted e) {
                throw e;
            } catch (Failure e) {
                errors.add(e);
                return new Watch.Seen(watch, watch.unread(e.explanation(), !Retry.isInconclusive(e)));
            }
        });
        if (!errors.isEmpty()
                && (errors.size() == watches.size()
                        || client.context().deadline().expired())) {
            throw errors.stream().filter(Retry::isInconclusive).findFirst().orElse(errors.element());
        }
        List<Watch> left = seen.stream()
                .filter(each -> each.progress().state() == Progress.State.WAITING)
                .map(Watch.Seen::next)
                .toList();
        return new PollResult(
                Json.tree(new Watches(left)),
                seen.stream().map(Watch.Seen::progress).toList(),
                left.stream().anyMatch(Watch::mustBeSeenThrough),
                List.of());
    }

    List<String> undone() {
        List<String> all =
                watches.stream().flatMap(watch -> watch.undone().stream()).toList();
        return all.size() <= MOST_NAMED
                ? all
                : Stream.concat(
                                all.stream().limit(MOST_NAMED),
                                Stream.of("Nor were " + (all.size() - MOST_NAMED) + " more."))
                        .toList();
    }

    static List<String> abandon(JsonNode pending, ArgoCdClient client) {
        return Parallel.map(of(pending).watches(), watch -> watch.abandon(client)).stream()
                .flatMap(List::stream)
                .toList();
    }
}
