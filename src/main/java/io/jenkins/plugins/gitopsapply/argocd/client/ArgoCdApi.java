package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Answers the routes of Argo CD's REST API: its API server does, or in core mode the plugin does. */
@Restricted(NoExternalUse.class)
public interface ArgoCdApi {
    ServerInfo readServerInfo();

    /** One attempt. The body of a GET is a missing node. */
    JsonNode call(String attempt, String method, ApiRoute route, JsonNode body, Duration timeout);

    /** Reads the items of a list. {@code reduce} gives what to keep of each, or a missing node. */
    default List<JsonNode> list(String attempt, ApiRoute route, UnaryOperator<JsonNode> reduce, Duration timeout) {
        return Json.items(call(attempt, "GET", route, MissingNode.getInstance(), timeout)
                        .path("items"))
                .map(reduce)
                .filter(kept -> !kept.isMissingNode())
                .toList();
    }

    /** Reads the entries of a container's log, in one attempt. */
    default List<ObjectNode> log(String attempt, ApiRoute route, Duration timeout) {
        return Json.objects(
                call(attempt, "GET", route, MissingNode.getInstance(), timeout).path("items"));
    }

    /** Opens a watch of one object that exists, and returns once it has begun or is known not to. */
    VersionWatch watch(ApiRoute route);

    JsonNode swagger();
}
