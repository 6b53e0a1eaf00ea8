package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Look;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An operation on one Argo CD, whose wait is a list of {@link Watch}es. */
public interface WatchingOperation extends Operation {
    Connection connection();

    @Override
    default boolean writesOnLook(JsonNode pending) {
        return !Watches.of(pending).written().isEmpty();
    }

    @Override
    default Set<String> claims(JsonNode pending, Context context) {
        String server = new Client(connection(), context).configuredUrl();
        return Watches.of(pending).written().stream()
                .map(subject -> Server.claim(server, subject.kind(), subject.name()))
                .collect(Collectors.toSet());
    }

    @Override
    default List<String> undone(JsonNode pending) {
        return Watches.of(pending).undone();
    }

    @Override
    default Look look(JsonNode pending, Context context) {
        return Watches.look(pending, new Client(connection(), context));
    }

    @Override
    default List<String> abandon(JsonNode pending, Context context) {
        return Watches.abandon(pending, new Client(connection(), context));
    }
}
