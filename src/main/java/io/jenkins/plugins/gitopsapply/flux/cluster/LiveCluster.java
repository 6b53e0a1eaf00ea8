package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.KubernetesError;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The cluster during a plan and its writes, where transient errors are retried. */
@Restricted(NoExternalUse.class)
public record LiveCluster(Kubernetes kubernetes, RunContext context) {
    public LiveCluster(ClusterAccess access, RunContext context) {
        this(new Kubernetes(access, context.deadline(), context.secrets()), context);
    }

    public void connect() {
        context.log()
                .print("Kubernetes " + context.retry().briefly(kubernetes::version) + " at " + kubernetes.server());
    }

    public <T> T call(Function<Kubernetes, T> attempt) {
        return context.retry().call(() -> attempt.apply(kubernetes));
    }

    public void run(Consumer<Kubernetes> attempt) {
        context.retry().run(() -> attempt.accept(kubernetes));
    }

    /** A missing node where there is no such object. */
    public JsonNode get(ApiResource resource, String name) {
        return call(
                client -> client.get(resource, name).map(JsonNode.class::cast).orElse(MissingNode.getInstance()));
    }

    public List<ObjectNode> list(ApiResource resource, String selector) {
        return call(client -> client.list(resource, selector));
    }

    List<LiveObject> objects(String kind, ApiResource resource, String selector) {
        return list(resource, selector).stream()
                .map(json -> new LiveObject(kind, resource, json))
                .toList();
    }

    public Optional<LiveObject> object(String kind, ApiResource resource, String name) {
        return call(client -> client.get(resource, name)).map(json -> new LiveObject(kind, resource, json));
    }

    /** Waits for something that the next write depends on. */
    public void await(String waitingFor, BooleanSupplier done) {
        context.await(() -> done.getAsBoolean() ? Optional.empty() : Optional.of(waitingFor));
    }

    /** Empty where the account lacks the permission. */
    public static <T> Optional<T> ifAllowed(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (KubernetesError e) {
            if (e.status() != 403) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
