package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.KubernetesError;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.util.List;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An error response. Argo CD reports many permanent errors as HTTP 500, so its gRPC code and message decide. */
@Restricted(NoExternalUse.class)
public final class ApiError extends Failure {
    private static final long serialVersionUID = 1;
    private static final int CONFLICT = 10;
    private static final int LONGEST_MESSAGE = 2_000;
    private static final Pattern TRANSIENT = Pattern.compile(
            "the object has been modified|Too many conflicts|etcdserver: (request timed out|leader changed)");
    private static final Pattern REPO_SERVER_UNAVAILABLE =
            Pattern.compile("transport: Error while dialing|error reading from server: EOF");

    private final int status;
    private final String serverMessage;
    private final boolean isTransient;

    public ApiError(String attempt, int status, String serverMessage, boolean isTransient, String remedy) {
        this(
                new Explanation(
                        "Could not " + attempt + ": " + serverMessage,
                        List.of(),
                        remedy,
                        ErrorCode.ofStatus(status, isTransient)),
                status,
                serverMessage,
                isTransient);
    }

    private ApiError(Explanation explanation, int status, String serverMessage, boolean isTransient) {
        super(explanation);
        this.status = status;
        this.serverMessage = serverMessage;
        this.isTransient = isTransient;
    }

    /** @param attempt continues "Could not …" */
    public static ApiError of(String attempt, HttpReply reply) {
        JsonNode body = reply.json();
        String message = Json.text(body, "/message");
        if (message.isEmpty()) {
            return new ApiError(
                    attempt,
                    0,
                    "the answer was HTTP " + reply.status() + ", and not Argo CD's.",
                    reply.unavailable(),
                    "Check the ingress or proxy in front of Argo CD, and that Argo CD is running.");
        }
        boolean isTransient = reply.unavailable()
                || body.path("code").asInt() == CONFLICT
                || TRANSIENT.matcher(message).find();
        return new ApiError(attempt, reply.status(), tidy(message), isTransient, remedy(reply.status(), isTransient));
    }

    /** In core mode, the error is Kubernetes'. */
    public static ApiError of(KubernetesError rejection) {
        var error = new ApiError(
                rejection.explanation(),
                rejection.status(),
                rejection.explanation().cause(),
                false);
        error.initCause(rejection);
        return error;
    }

    /** A write whose precondition failed, and that may succeed once it is based on a fresh read. */
    public static ApiError changedSinceRead(String attempt) {
        return new ApiError(attempt, 409, "it has changed since it was read.", true, "Find out what keeps writing it.");
    }

    /** One line, without the wrapping that each of Argo CD's servers adds to an error. */
    public static String tidy(String message) {
        String line = message.replaceAll("rpc error: code = \\w+ desc = ", "")
                .replaceAll("\\s+", " ")
                .strip();
        return line.length() <= LONGEST_MESSAGE
                ? line
                : line.substring(0, Math.max(0, line.lastIndexOf(' ', LONGEST_MESSAGE))) + " …";
    }

    /** Whether an error that one of Argo CD's controllers has recorded is transient, and says nothing about the object. */
    public static boolean isTransientMessage(String condition) {
        return TRANSIENT.matcher(condition).find()
                || REPO_SERVER_UNAVAILABLE.matcher(condition).find();
    }

    private static String remedy(int status, boolean isTransient) {
        if (isTransient) {
            return "Check that Argo CD is healthy, and run again.";
        }
        return switch (status) {
            case 401 -> "Check that the token has not expired or been revoked.";
            case 403 ->
                "Grant this permission to the account or role in Argo CD's RBAC policy, or use another credential.";
            default -> "Fix what Argo CD reports, and run again.";
        };
    }

    /** False where a gateway answered in its place. */
    public boolean fromArgoCd() {
        return status != 0;
    }

    public boolean notFound() {
        return status == 404;
    }

    public boolean unauthenticated() {
        return status == 401;
    }

    public boolean denied() {
        return status == 403;
    }

    /** Argo CD's own message. */
    public String serverMessage() {
        return serverMessage;
    }

    @Override
    public boolean isTransient() {
        return isTransient;
    }
}
