package io.jenkins.plugins.gitopsapply.argocd.client.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Does to an Application's object what Argo CD's API server would. Its controller does the rest. */
record CoreApplications(CoreObjects objects, CoreCall call, RunContext context, Duration timeout) {
    private static final Duration PAUSE = Duration.ofMillis(150);

    JsonNode answer(Supplier<String> user) {
        return switch (call.shape()) {
            case "GET" -> objects.list(this::inProject);
            case "GET {name}" -> call.parameter("refresh").isEmpty() ? get() : refresh(call.parameter("refresh"));
            case "POST" ->
                objects.create(call.body()
                        .<ObjectNode>deepCopy()
                        .set("spec", withProject(call.body().path("spec"))));
            case "PUT {name}" -> edit(this::overwrite);

            case "DELETE {name}" -> delete();
            case "POST {name}/sync" -> sync(user.get());
            case "DELETE {name}/operation" -> edit(this::terminate);
            default -> throw call.needsServer();
        };
    }

    private boolean inProject(JsonNode application) {
        return call.inProjects(Json.text(withProject(application.path("spec")), "/project"));
    }

    private void checkProject(JsonNode application) {
        if (!inProject(application)) {
            throw call.notFound();
        }
    }

    private ObjectNode get() {
        ObjectNode application = objects.get();
        checkProject(application);
        return application;
    }

    private ObjectNode edit(Consumer<ObjectNode> change) {
        return objects.edit(live -> {
            checkProject(live);
            change.accept(live);
        });
    }

    /** The CRD demands the project that the API server would fill in. */
    private static ObjectNode withProject(JsonNode spec) {
        ObjectNode copy = spec.deepCopy();
        return Json.text(spec, "/project").isEmpty() ? copy.put("project", "default") : copy;
    }

    private void overwrite(ObjectNode live) {
        for (String key : List.of("labels", "annotations", "finalizers")) {
            live.withObjectProperty("metadata")
                    .set(key, call.body().path("metadata").get(key));
        }
        live.set("spec", withProject(call.body().path("spec")));
    }

    /** The controller removes the annotation when it has compared the application. */
    private ObjectNode refresh(String type) {
        Deadline limit = Deadline.after(timeout);
        ObjectNode request = Json.object();
        ObjectNode annotations =
                request.putObject("metadata").putObject("annotations").put(ArgoCdAnnotations.REFRESH, type);
        if (get().at("/spec/sourceHydrator").isObject()) {
            annotations.put(ArgoCdAnnotations.HYDRATE, "normal");
        }
        ObjectNode application = objects.patch(request);
        while (application.at("/metadata/annotations").has(ArgoCdAnnotations.REFRESH)) {
            String state = "Argo CD's application controller has not compared \"" + call.name() + "\"";
            context.deadline().sleep(PAUSE);
            context.deadline().check(state);
            if (limit.expired()) {
                throw new TransientFailure(state + ".", "Check that the controller is running.");
            }
            application = get();
        }
        return application;
    }

    private JsonNode delete() {
        boolean cascade = !call.parameter("cascade").equals("false");
        String wanted = ArgoCdAnnotations.RESOURCES_FINALIZER
                + (call.parameter("propagationPolicy").equals("background") ? "/background" : "");
        ObjectNode edited = edit(live -> {
            List<String> finalizers = new ArrayList<>(Json.strings(live.at("/metadata/finalizers")));
            if (!cascade) {
                finalizers.removeIf(finalizer -> finalizer.startsWith(ArgoCdAnnotations.RESOURCES_FINALIZER));
            } else if (finalizers.stream()
                            .noneMatch(finalizer -> finalizer.startsWith(ArgoCdAnnotations.RESOURCES_FINALIZER))
                    && !Metadata.terminating(live)) {
                finalizers.add(wanted);
            }
            live.withObjectProperty("metadata").set("finalizers", Json.tree(finalizers));
        });
        // One that was being deleted already is gone once its last finalizer is.
        objects.kubernetes().delete(objects.resource(), edited);
        return Json.object();
    }

    /** Syncs to the commits that the controller last saw, so the caller refreshes first. */
    private JsonNode sync(String user) {
        var request = new CoreSync(call, user);

        return edit(live -> {
            request.checkIdle(live);
            live.set("operation", request.operation(live));
            live.withObjectProperty("status").remove("operationState");
        });
    }

    private void terminate(ObjectNode live) {
        if (!live.has("operation") || !(live.at("/status/operationState") instanceof ObjectNode state)) {
            throw call.refused("Unable to terminate operation. No operation is in progress");
        }
        state.put("phase", "Terminating");
    }
}
