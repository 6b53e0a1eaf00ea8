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

/** An answer that says no. Argo CD reports many lasting faults as HTTP 500, so its gRPC code and words decide. */
public final class ApiError extends Failure {
    private static final long serialVersionUID = 1;
    private static final int CONFLICT = 10;
    private static final int LONGEST_MESSAGE = 2_000;
    private static final Pattern PASSING = Pattern.compile(
            "the object has been modified|Too many conflicts|etcdserver: (request timed out|leader changed)");
    private static final Pattern REPO_SERVER_AWAY =
            Pattern.compile("transport: Error while dialing|error reading from server: EOF");

    private final int status;
    private final String words;
    private final boolean passing;

    public ApiError(String attempt, int status, String words, boolean passing, String remedy) {
        this(
                new Explanation(
                        "Could not " + attempt + ": " + words, List.of(), remedy, ErrorCode.ofStatus(status, passing)),
                status,
                words,
                passing);
    }

    private ApiError(Explanation explanation, int status, String words, boolean passing) {
        super(explanation);
        this.status = status;
        this.words = words;
        this.passing = passing;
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
        boolean passing = reply.unavailable()
                || body.path("code").asInt() == CONFLICT
                || PASSING.matcher(message).find();
        return new ApiError(attempt, reply.status(), tidy(message), passing, remedy(reply.status(), passing));
    }

    /** In core mode, it is Kubernetes that says no. */
    public static ApiError of(KubernetesError rejection) {
        return new ApiError(
                rejection.explanation(),
                rejection.status(),
                rejection.explanation().cause(),
                false);
    }

    /** A guarded write that was refused, and will pass once it is based on a fresh read. */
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

    /** Whether an error that one of Argo CD's controllers has recorded says nothing about the object, and will pass. */
    public static boolean passes(String condition) {
        return PASSING.matcher(condition).find()
                || REPO_SERVER_AWAY.matcher(condition).find();
    }

    private static String remedy(int status, boolean passing) {
        if (passing) {
            return "Check that Argo CD is healthy, and run again.";
        }
        return switch (status) {
            case 401 -> "Check that the token has not expired or been revoked.";
            case 403 -> "Give the account or role this right in Argo CD's RBAC policy, or use another credential.";
            default -> "Mend what Argo CD objects to, and run again.";
        };
    }

    /** False where a gateway answered in its place. */
    boolean fromArgoCd() {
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
    public String words() {
        return words;
    }

    @Override
    public boolean isTransient() {
        return passing;
    }
}
