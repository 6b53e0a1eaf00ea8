package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A repository. One URL may be there once for everyone and once in each project, which stands as its namespace. */
final class RepositoryKind extends RemoteKind {
    static final String NAME = "Repository";

    private static final String TYPE = "v1alpha1Repository";
    private static final String INHERITS = "inheritedCreds";
    private static final List<String> ALWAYS_SHOWN = List.of(
            "url",
            "project",
            "name",
            "type",
            "insecure",
            "enableLfs",
            "enableOCI",
            "proxy",
            "forceHttpBasicAuth",
            "depth");

    /** Servers that are too old to know {@code depth} may hide these. */
    private static final List<String> SHOWN_LATER = List.of(
            "noProxy",
            "githubAppID",
            "githubAppInstallationID",
            "githubAppEnterpriseBaseUrl",
            "useAzureWorkloadIdentity",
            "azureServicePrincipalClientId",
            "azureServicePrincipalTenantId",
            "azureActiveDirectoryEndpoint");

    /** The list shows a template's value for these as if it were the repository's. */
    private static final List<String> INHERITED = Stream.concat(
                    SHOWN_LATER.stream(), Stream.of("type", "proxy", "enableOCI", "forceHttpBasicAuth"))
            .toList();

    /** The repo server sees a new host key or certificate only when the kubelet has updated its volume. */
    private static final Duration TRUST_GRACE = Duration.ofMinutes(2);

    private static final Pattern UNTRUSTED = Pattern.compile("knownhosts: key|x509: certificate signed by unknown");

    RepositoryKind() {
        super("repository", TYPE, Stage.REPOSITORIES_AND_CLUSTERS, Stage.DELETE_REPOSITORIES_AND_CLUSTERS);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Subject subject(Document document, Server server) {
        String project = Json.text(document.tree(), "/spec/project");
        return new Subject(NAME, document.name(), project.isEmpty() ? null : project);
    }

    @Override
    public List<ObjectNode> list(Query query, Planning planning) {
        return Json.objects(planning.client()
                        .get("list repositories", Route.to("repositories"))
                        .path("items"))
                .stream()
                .map(item -> {
                    String url = Json.text(item, "/repo");
                    JsonNode connection = item.path("connectionState");
                    ObjectNode live = object(
                            url, Json.object().put("url", url).setAll(item.remove(List.of("repo", "connectionState"))));
                    live.putObject("status").set("connectionState", connection);
                    return live;
                })
                .toList();
    }

    @Override
    JsonNode own(JsonNode spec) {
        ObjectNode own = Meaning.withoutZeros(spec);
        // Older servers show it, but without its password it would fail the connection test.
        own.remove("username");
        if (own.remove(INHERITS) != null) {
            own.remove(INHERITED.stream().filter(key -> !key.equals("type")).toList());
        }
        return own;
    }

    @Override
    boolean shownWhenSet(String key) {
        return ALWAYS_SHOWN.contains(key) || key.equals("insecureIgnoreHostKey");
    }

    @Override
    JsonNode view(JsonNode spec, Entry entry) {
        ObjectNode view = Meaning.withoutZeros(spec).put("url", entry.subject().name());
        if (!entry.exists()) {
            return view;
        }
        view.putIfAbsent("type", TextNode.valueOf("git"));
        if (view.has("insecureIgnoreHostKey")) {
            view.put("insecure", true);
        }
        boolean recent = entry.planning().schema().type(TYPE).fields().contains("depth");
        var shown = new HashSet<>(ALWAYS_SHOWN);
        SHOWN_LATER.stream().filter(key -> recent || entry.live().has(key)).forEach(shown::add);
        if (inherits(entry) && hasLogin(entry.spec())) {
            shown.add(INHERITS);
        } else if (inherits(entry)) {
            INHERITED.stream()
                    .filter(key ->
                            !entry.spec().has(key) || entry.spec().path(key).isBoolean())
                    .forEach(shown::remove);
        }
        return view.retain(shown);
    }

    private static boolean inherits(Entry entry) {
        return entry.live().path(INHERITS).asBoolean();
    }

    private static boolean hasLogin(JsonNode spec) {
        return CREDENTIALS.stream().anyMatch(key -> !spec.path(key).asText().isEmpty());
    }

    @Override
    void save(Entry entry, boolean differs) {
        ObjectNode body = entry.spec().deepCopy();
        body.remove("url");
        // Argo CD compares the spelling too, and gives a stored repository the default type before it does.
        String url = entry.exists()
                ? Json.text(entry.live(), "/url")
                : entry.subject().name();
        body.put("repo", url)
                .putIfAbsent(
                        "type",
                        entry.live().has("type") && inherits(entry)
                                ? entry.live().path("type")
                                : TextNode.valueOf("git"));
        Optional<List<String>> differing = offerPatiently(entry, body);
        if (differing
                .filter(fields -> fields.isEmpty() || (!differs && onlyUndeclaredCredentials(entry, fields)))
                .isPresent()) {
            return;
        }
        if (!inherits(entry)) {
            refuseToBlank(entry, differing.orElseGet(() -> unknown(entry)));
        }
        entry.send("PUT", Route.to("repositories", url), body);
        if (!differs && !inherits(entry)) {
            differing.ifPresent(fields -> announce(entry, fields));
        }
    }

    /** Without a comparison, only a manifest that speaks of credentials can be trusted to have them all. */
    private static List<String> unknown(Entry entry) {
        return CREDENTIALS.stream()
                        .anyMatch(key -> !key.equals("username") && entry.spec().has(key))
                ? List.of()
                : List.of("password", "sshprivatekey");
    }

    /** Argo CD first tests the connection. Empty if that fails for one that exists, and validation is off. */
    private static Optional<List<String>> offerPatiently(Entry entry, JsonNode body) {
        Planning planning = entry.planning();
        boolean validates = !entry.exists() || !planning.settings().has(Settings.Switch.SKIP_VALIDATION);
        boolean newTrust = planning.declares(KnownHostKind.NAME, TlsCertificateKind.NAME);
        Deadline grace = Deadline.after(newTrust ? TRUST_GRACE : Duration.ZERO);
        while (true) {
            try {
                return Optional.of(offer(entry, Route.to("repositories"), body));
            } catch (ApiError e) {
                if (e.denied() || e.isTransient()) {
                    throw e;
                } else if (!validates) {
                    return Optional.empty();
                } else if (grace.expired() || !UNTRUSTED.matcher(e.words()).find()) {
                    throw new Failure(
                            e.explanation().cause(),
                            "Check its URL and credentials, and that Argo CD trusts its host. ");
                }
                String state = "Argo CD's repo server does not trust the host of " + entry.subject() + " yet";
                planning.context().log().status(state + ".");
                planning.context().deadline().sleep(Duration.ofSeconds(2));
                planning.context().deadline().check(state);
            }
        }
    }

    @Override
    void delete(Entry planned) {
        String url = normal(planned.subject().name());
        Predicate<JsonNode> needs = application -> application.path("spec").findValuesAsText("repoURL").stream()
                .anyMatch(source -> normal(source).equals(url));
        new Dependents(planned.subject(), Json.text(planned.spec(), "/project"), needs, planned.planning())
                .awaitLeaving();
        super.delete(planned);
    }

    @Override
    void remove(Entry entry) {
        entry.delete(Route.to("repositories", Json.text(entry.live(), "/url"))
                .with("appProject", Json.text(entry.live(), "/project")));
    }
}
