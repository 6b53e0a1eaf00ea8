package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PollResult;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An operation on one Argo CD, whose wait is a list of {@link Watch}es. */
public interface ArgoCdOperation extends Operation {
    ArgoCdConnection connection();

    @Override
    default boolean writesOnLook(JsonNode pending) {
        return !Watches.of(pending).written().isEmpty();
    }

    @Override
    default Set<String> claims(JsonNode pending, RunContext context) {
        String server = new ArgoCdClient(connection(), context).configuredUrl();
        return Watches.of(pending).written().stream()
                .map(subject -> ServerInfo.claim(server, subject.kind(), subject.name()))
                .collect(Collectors.toSet());
    }

    @Override
    default List<String> undone(JsonNode pending) {
        return Watches.of(pending).undone();
    }

    @Override
    default PollResult look(JsonNode pending, RunContext context) {
        return Watches.look(pending, new ArgoCdClient(connection(), context));
    }

    @Override
    default List<String> abandon(JsonNode pending, RunContext context) {
        return Watches.abandon(pending, new ArgoCdClient(connection(), context));
    }
}
