package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;

/** The API server's final "no" to a request, in its own words. */
public final class KubernetesError extends Failure {
    private static final long serialVersionUID = 1;

    private final int status;

    private KubernetesError(int status, String cause, String remedy) {
        super(cause, remedy);
        this.status = status;
    }

    /** The HTTP status, such as 403. */
    public int status() {
        return status;
    }

    /** A conflict counts as transient, since an attempt that reads again will get past it. */
    static Failure of(String server, String doing, HttpReply reply) {
        JsonNode answer = reply.json();
        boolean fromKubernetes = Json.text(answer, "/kind").equals("Status");
        String words = fromKubernetes ? Json.text(answer, "/message") : "HTTP " + reply.status();
        String cause =
                "Kubernetes at " + server + " did not " + doing + ": " + words + (words.endsWith(".") ? "" : ".");
        boolean storeBusy = Json.text(answer, "/reason").equals("ServerTimeout") || words.startsWith("etcdserver:");
        if (reply.unavailable() || reply.status() == 409 || storeBusy) {
            return new TransientFailure(cause, "Check the health of the API server, and what else writes this object.");
        }
        String remedy = switch (reply.status()) {
            case 401 -> "Check that the kubeconfig's token or certificate is for this cluster and has not expired.";
            case 403 -> "Give the account that right, or use another account.";
            default -> fromKubernetes ? "Mend what the message names." : "Check that this is the API server's address.";
        };
        return new KubernetesError(reply.status(), cause, remedy);
    }
}
