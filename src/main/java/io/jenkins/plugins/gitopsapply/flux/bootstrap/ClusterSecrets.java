package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.flux.PullCredentials;
import io.jenkins.plugins.gitopsapply.flux.cluster.DeclaredFluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveObject;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.transport.KnownHosts;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The Secrets that Flux pulls with. They are never in Git. */
final class ClusterSecrets {
    private static final String KNOWN_HOSTS = "known_hosts";
    private static final String DOCKER_CONFIG = ".dockerconfigjson";

    /** The field manager that Kubernetes derives from the plugin's User-Agent. */
    private static final String PLUGIN_MANAGER = "gitops-apply";

    /** One that is left from another kind of login would confuse Flux. Any other key belongs to someone else. */
    private static final List<String> GIT_KEYS = List.of(
            "username",
            "password",
            "bearerToken",
            "identity",
            "identity.pub",
            KNOWN_HOSTS,
            "ca.crt",
            "caFile",
            "githubAppID",
            "githubAppInstallationID",
            "githubAppInstallationOwner",
            "githubAppBaseURL",
            "githubAppPrivateKey");

    private final FluxBootstrap request;
    private final LiveCluster live;
    private final ApiResource secrets;
    private final JsonNode gitSecret;

    ClusterSecrets(FluxBootstrap request, LiveCluster live) {
        this.request = request;
        this.live = live;
        this.secrets = FluxResources.SECRETS.in(request.installation().namespace());
        this.gitSecret = live.get(secrets, request.sync().secretName());
    }

    /** The Secret stores the host keys that were trusted on first use. */
    GitRemote pinned(GitRemote remote) {
        RunContext context = live.context();
        return remote.pinned(context.retry()
                .briefly(() -> KnownHosts.resolve(
                        remote, value(gitSecret, KNOWN_HOSTS), context.deadline(), context.log()::event)));
    }

    /** @param push with its host keys pinned */
    BootstrapPhase plan(GitRemote push, BootstrapGuards guards) {
        return BootstrapPhase.all(List.of(git(push, guards), registry(guards)));
    }

    /**
     * Whether a bootstrap created this Secret, and nobody else has written to it. The flux program has one field manager
     * for all its commands, so its Secrets count only where these arguments would write them again.
     */
    boolean isCreatedByBootstrap(LiveObject object) {
        boolean declared =
                (writesGitSecret() && object.name().equals(request.sync().secretName()))
                        || (request.pull().registryLogin() != null
                                && object.name().equals(request.installation().imagePullSecret()));
        List<String> managers = object.json().at("/metadata/managedFields").findValuesAsText("manager");
        return object.is("Secret")
                && Json.keys(object.json().path("data")).stream()
                        .allMatch(key -> GIT_KEYS.contains(key) || key.equals(DOCKER_CONFIG))
                && !managers.isEmpty()
                && managers.stream()
                        .allMatch(manager -> manager.equals(PLUGIN_MANAGER)
                                || (declared && manager.equals(DeclaredFluxObject.MANAGER)));
    }

    private boolean writesGitSecret() {
        PullCredentials pull = request.pull();
        return pull.createSecret()
                && (pull.hasOwnCredential() || request.remote().credential() != null);
    }

    private BootstrapPhase git(GitRemote push, BootstrapGuards guards) {
        PullCredentials pull = request.pull();
        String name = request.sync().secretName();
        if (!writesGitSecret()) {
            List<String> notes = gitSecret.isMissingNode()
                    ? List.of("It is created empty, because Flux needs it to exist.")
                    : List.of();
            return planSecret(name, "Opaque", gitSecret, List.of(), Map.of(), notes, guards);
        }
        GitRemote remote = pull.url() == null ? pull.remote(push) : pinned(pull.remote(request.remote()));
        List<String> notes = pull.hasOwnCredential()
                ? List.of()
                : List.of("The credential that pushes is stored in the cluster. To avoid that, set "
                        + argument("pullCredentialsId") + " to a read-only credential.");
        return planSecret(name, "Opaque", gitSecret, GIT_KEYS, gitValues(remote, pull.gitHubApp()), notes, guards);
    }

    private static Map<String, String> gitValues(GitRemote remote, PullCredentials.@Nullable GitHubApp app) {
        var values = new HashMap<String, String>();
        if (remote.credential() instanceof GitCredential.SshKey key) {
            values.put("identity", key.privateKey());
            values.put("identity.pub", key.publicKey() + "\n");
            values.put("password", key.passphrase());
            values.put(KNOWN_HOSTS, remote.trust().knownHosts());
        } else {
            values.put("ca.crt", requireNonNullElse(remote.trust().caCertificate(), ""));
        }
        if (remote.credential() instanceof GitCredential.Password login) {
            values.put("username", login.username());
            values.put("password", login.password());
        } else if (remote.credential() instanceof GitCredential.Bearer bearer) {
            values.put("bearerToken", bearer.token().strip());
        } else if (app != null) {
            values.put("githubAppID", app.id());
            values.put("githubAppInstallationID", app.installationId());
            values.put("githubAppInstallationOwner", app.installationOwner());
            values.put("githubAppBaseURL", app.baseUrl());
            values.put("githubAppPrivateKey", app.privateKey());
        }
        values.values().removeIf(String::isEmpty);
        return values;
    }

    private BootstrapPhase registry(BootstrapGuards guards) {
        GitCredential.Password login = request.pull().registryLogin();
        if (login == null) {
            return BootstrapPhase.NOTHING;
        }
        String name = request.installation().imagePullSecret();
        JsonNode old = live.get(secrets, name);
        ObjectNode config = dockerConfig(old);
        config.withObject("/auths", JsonNode.OverwriteMode.ALL, true)
                .putObject(request.installation().registry())
                .put("username", login.username())
                .put("password", login.password())
                .put(
                        "auth",
                        Base64.getEncoder()
                                .encodeToString((login.username() + ":" + login.password()).getBytes(UTF_8)));
        String text = config.equals(dockerConfig(old)) ? value(old, DOCKER_CONFIG) : Json.write(config);
        return planSecret(
                name,
                "kubernetes.io/dockerconfigjson",
                old,
                List.of(DOCKER_CONFIG),
                Map.of(DOCKER_CONFIG, text),
                List.of(),
                guards);
    }

    /** It may hold the logins of other registries too. */
    private static ObjectNode dockerConfig(JsonNode secret) {
        return Json.parse(value(secret, DOCKER_CONFIG)) instanceof ObjectNode config ? config : Json.object();
    }

    private BootstrapPhase planSecret(
            String name,
            String type,
            JsonNode old,
            List<String> keys,
            Map<String, String> values,
            List<String> notes,
            BootstrapGuards guards) {
        var subject = new Subject("Secret", name, secrets.namespace());
        ObjectNode before = Json.object();
        ObjectNode after = Json.object();
        for (String key : keys) {
            String stored = value(old, key);
            String wanted = values.get(key);
            if (old.path("data").has(key)) {
                before.put(key, stored);
            }
            if (wanted != null) {
                // A file's last line break is no change.
                after.put(
                        key,
                        (stored + wanted).contains("\n") && stored.strip().equals(wanted.strip()) ? stored : wanted);
            }
        }
        boolean absent = old.isMissingNode();
        Comparison comparison = Comparison.of(
                absent ? old : shown(before), shown(after), live.context().secrets(), Set.of());
        Change.Action action = Change.Action.toReach(!absent, comparison);
        if (action != Change.Action.NONE) {
            guards.requirePermission(live, absent ? "create" : "patch", secrets, subject);
        }
        if (action == Change.Action.UPDATE
                && (old.path("immutable").asBoolean()
                        || (keys.contains(DOCKER_CONFIG)
                                && !Json.text(old, "/type").equals(type)))) {
            guards.refuse(
                    subject + " is immutable, or not of the type " + type + ".", "Delete it, or use another name.");
        }
        return BootstrapPhase.of(
                Change.of(subject, action, comparison).withNotes(notes),
                BootstrapPhase.Stage.SUPPORT,
                () -> write(subject, type, old, keys, shown(after).path("data")));
    }

    /** Writes the keys only while they are as the plan saw them. Any other key may have changed. */
    private void write(Subject subject, String type, JsonNode seen, List<String> keys, JsonNode data) {
        live.run(client -> {
            JsonNode current = live.get(secrets, subject.name());
            if (!current.isMissingNode() && hasData(current, keys, data)) {
                return;
            }
            if (!current.at("/metadata/uid").equals(seen.at("/metadata/uid"))
                    || !hasData(current, keys, seen.path("data"))) {
                throw BootstrapGuards.changedSincePlan(subject, "changed", List.of());
            }
            if (current.isMissingNode()) {
                ObjectNode secret = FluxResources.object(
                        secrets, "Secret", request.installation().namespace(), subject.name());
                client.create(secrets, secret.put("type", type).set("data", data));
                return;
            }
            ObjectNode patch = Json.object().set("metadata", Metadata.preconditions(current));
            keys.forEach(key -> patch.withObjectProperty("data").set(key, data.get(key)));
            if (client.patch(secrets, subject.name(), patch).isEmpty()) {
                throw BootstrapGuards.changedSincePlan(subject, "deleted", List.of());
            }
        });
    }

    private static boolean hasData(JsonNode secret, List<String> keys, JsonNode data) {
        return keys.stream().allMatch(key -> secret.path("data").path(key).equals(data.path(key)));
    }

    /** Encoded as in the cluster, so that masking it does not also mask a user name wherever that appears. */
    private static JsonNode shown(ObjectNode values) {
        ObjectNode secret = Json.object().put("kind", "Secret");
        ObjectNode data = secret.putObject("data");
        values.properties()
                .forEach(entry -> data.put(
                        entry.getKey(),
                        Base64.getEncoder()
                                .encodeToString(entry.getValue().asText().getBytes(UTF_8))));
        return secret;
    }

    private static String value(JsonNode secret, String key) {
        return new String(
                Base64.getDecoder().decode(secret.path("data").path(key).asText()), UTF_8);
    }
}
