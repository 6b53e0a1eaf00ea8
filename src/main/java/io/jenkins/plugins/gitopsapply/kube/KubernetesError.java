package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A request that the API server rejected, with the server's message. Repeating it would not help. */
@Restricted(NoExternalUse.class)
public final class KubernetesError extends Failure {
    private static final long serialVersionUID = 1;

    private final int status;

    private KubernetesError(int status, String cause, String remedy) {
        super(status == 401 || status == 403 ? ErrorCode.ACCESS_DENIED : ErrorCode.FAILED, cause, remedy);
        this.status = status;
    }

    /** The HTTP status, such as 403. */
    public int status() {
        return status;
    }

    /** A conflict counts as transient, since an attempt that reads again can succeed. */
    static Failure of(String server, String action, HttpReply reply) {
        JsonNode answer = reply.json();
        boolean fromKubernetes = Json.text(answer, "/kind").equals("Status");
        String message = fromKubernetes ? Json.text(answer, "/message") : "HTTP " + reply.status();
        String cause =
                "Kubernetes at " + server + " did not " + action + ": " + message + (message.endsWith(".") ? "" : ".");
        boolean storeBusy = Json.text(answer, "/reason").equals("ServerTimeout") || message.startsWith("etcdserver:");
        if (reply.unavailable() || reply.status() == 409 || storeBusy) {
            return new TransientFailure(cause, "Check the health of the API server, and what else writes this object.");
        }
        String remedy = switch (reply.status()) {
            case 401 -> "Check that the kubeconfig's token or certificate is for this cluster and has not expired.";
            case 403 -> "Give the account that permission, or use another account.";
            default -> fromKubernetes ? "Fix what the message names." : "Check that this is the API server's address.";
        };
        return new KubernetesError(reply.status(), cause, remedy);
    }
}
