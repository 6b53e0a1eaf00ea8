package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Resource;
import io.jenkins.plugins.gitopsapply.run.Context;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** The cluster during a plan and its writes, where passing faults are retried. */
record LiveCluster(Kubernetes kubernetes, Context context) {
    LiveCluster(ClusterAccess access, Context context) {
        this(new Kubernetes(access, context.deadline(), context.secrets()), context);
    }

    void greet() {
        context.log()
                .print("Kubernetes " + context.retry().briefly(kubernetes::version) + " at " + kubernetes.server());
    }

    <T> T call(Function<Kubernetes, T> attempt) {
        return context.retry().call(() -> attempt.apply(kubernetes));
    }

    void run(Consumer<Kubernetes> attempt) {
        context.retry().run(() -> attempt.accept(kubernetes));
    }

    /** A missing node where there is no such object. */
    JsonNode get(Resource resource, String name) {
        return call(
                client -> client.get(resource, name).map(JsonNode.class::cast).orElse(MissingNode.getInstance()));
    }

    List<ObjectNode> list(Resource resource, String selector) {
        return call(client -> client.list(resource, selector));
    }

    List<LiveObject> objects(String kind, Resource resource, String selector) {
        return list(resource, selector).stream()
                .map(json -> new LiveObject(kind, resource, json))
                .toList();
    }

    Optional<LiveObject> object(String kind, Resource resource, String name) {
        return call(client -> client.get(resource, name)).map(json -> new LiveObject(kind, resource, json));
    }

    /** Waits for something that the next write depends on. */
    void await(String holdUp, BooleanSupplier done) {
        context.await(() -> done.getAsBoolean() ? Optional.empty() : Optional.of(holdUp));
    }
}
