package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Look;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.List;

/** An operation on one Argo CD, whose wait is a list of {@link Watch}es. */
public interface WatchingOperation extends Operation {
    Connection connection();

    @Override
    default Look look(JsonNode pending, Context context) {
        return Watches.look(pending, new Client(connection(), context));
    }

    @Override
    default List<String> abandon(JsonNode pending, Context context) {
        return Watches.abandon(pending, new Client(connection(), context));
    }
}
