package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.Look;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** All that one run still waits for. */
public record Watches(List<Watch> watches) {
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

    static Look look(JsonNode pending, Client client) {
        List<Watch.Seen> seen = Parallel.map(of(pending).watches(), watch -> watch.look(client));
        List<Watch> left = seen.stream()
                .filter(each -> each.progress().state() == Progress.State.WAITING)
                .map(Watch.Seen::next)
                .toList();
        return new Look(
                Json.tree(new Watches(left)),
                seen.stream().map(Watch.Seen::progress).toList(),
                left.stream().anyMatch(Watch::mustBeSeenThrough));
    }

    static List<String> abandon(JsonNode pending, Client client) {
        return Parallel.map(of(pending).watches(), watch -> watch.abandon(client)).stream()
                .flatMap(List::stream)
                .toList();
    }
}
