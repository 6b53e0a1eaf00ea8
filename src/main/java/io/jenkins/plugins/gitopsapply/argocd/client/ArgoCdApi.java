package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** Answers the routes of Argo CD's REST API: its API server does, or in core mode the plugin does. */
public interface ArgoCdApi {
    ServerInfo readServerInfo();

    /** One attempt. The body of a GET is a missing node. */
    JsonNode call(String attempt, String method, ApiRoute route, JsonNode body, Duration timeout);

    /** Opens a watch of one object that exists, and returns once it has begun or is known not to. */
    VersionWatch watch(ApiRoute route);

    JsonNode swagger();
}
