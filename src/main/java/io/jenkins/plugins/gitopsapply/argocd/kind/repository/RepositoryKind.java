package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.RepositoryAccessCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DependentApplications;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.trust.KnownHostKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.trust.TlsCertificateKind;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A repository. One URL may be there once for everyone and once in each project, which stands as its namespace. */
@Restricted(NoExternalUse.class)
public final class RepositoryKind extends RepositorySecretKind {
    public static final String NAME = "Repository";

    private static final String TYPE = "v1alpha1Repository";
    private static final String INHERITS = "inheritedCreds";
    private static final ApiRoute ROUTE = ApiRoute.to("repositories");
    private static final List<String> CREDENTIALS = List.of(
            "username",
            "password",
            "bearerToken",
            "sshPrivateKey",
            "tlsClientCertData",
            "tlsClientCertKey",
            "githubAppPrivateKey",
            "gcpServiceAccountKey",
            "azureServicePrincipalClientSecret");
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

    /** Before 3.3, which added {@code depth}, Argo CD may hide these. */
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
                    SHOWN_LATER.stream(),
                    Stream.of("type", "proxy", "enableOCI", "forceHttpBasicAuth", "insecureOCIForceHttp"))
            .toList();

    /** The list shows each of these as {@code insecure}. */
    private static final List<String> INSECURE = List.of("insecure", "insecureIgnoreHostKey", "insecureOCIForceHttp");

    /** The repo server sees a new host key or certificate only when the kubelet has updated its volume. */
    private static final Duration TRUST_GRACE = Duration.ofMinutes(2);

    private static final Pattern UNTRUSTED = Pattern.compile("knownhosts: key|x509: certificate signed by unknown");

    public RepositoryKind() {
        super("repository", TYPE, WriteOrder.REPOSITORIES_AND_CLUSTERS, WriteOrder.DELETE_REPOSITORIES_AND_CLUSTERS);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Subject subject(Document document, ServerInfo server) {
        String project = Json.text(document.tree(), "/spec/project");
        return new Subject(NAME, document.name(), project.isEmpty() ? null : project);
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        return Json.objects(planning.client().get("list repositories", ROUTE).path("items")).stream()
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
        ObjectNode own = SpecNormalizer.withoutZeros(spec);
        // Argo CD 3.1 shows it, but without its password it would fail the connection test.
        own.remove("username");
        if (own.remove(INHERITS) != null) {
            own.remove(INHERITED.stream().filter(key -> !key.equals("type")).toList());
        }
        return own;
    }

    @Override
    boolean shows(String key, ListEntry entry) {
        // One that inherits has no credentials of its own.
        boolean inherited = inherits(entry)
                && (INHERITED.contains(key)
                        || (CREDENTIALS.contains(key)
                                && entry.spec().path(key).asText().isEmpty()));
        // Beside a declared "insecure", which an export has in its place, the switch for OCI is hidden.
        boolean insecure = INSECURE.contains(key)
                && !(key.equals("insecureOCIForceHttp")
                        && entry.spec().path("insecure").asBoolean());
        return inherited || listed(entry).contains(key) || insecure;
    }

    private static Set<String> listed(ListEntry entry) {
        boolean recent = entry.planning().schema().type(TYPE).fields().contains("depth");
        var listed = new HashSet<>(ALWAYS_SHOWN);
        SHOWN_LATER.stream().filter(key -> recent || entry.live().has(key)).forEach(listed::add);
        return listed;
    }

    @Override
    protected JsonNode view(JsonNode spec, ListEntry entry) {
        ObjectNode view =
                SpecNormalizer.withoutZeros(spec).put("url", entry.subject().name());
        if (!entry.exists()) {
            return view;
        }
        view.putIfAbsent("type", TextNode.valueOf("git"));
        if (isInsecure(view)) {
            view.put("insecure", true);
        }
        Set<String> shown = listed(entry);
        if (inherits(entry) && hasLogin(entry.spec())) {
            shown.add(INHERITS);
        } else if (inherits(entry)) {
            INHERITED.stream()
                    .filter(key ->
                            !entry.spec().has(key) || entry.spec().path(key).isBoolean())
                    .forEach(shown::remove);
            boolean oci = Json.text(entry.live(), "/type").equals("oci")
                    || entry.live().has("enableOCI");
            if (oci && !isInsecure(entry.spec())) {
                // The template's insecureOCIForceHttp would show so.
                shown.remove("insecure");
            }
        }
        return view.retain(shown);
    }

    private static boolean isInsecure(JsonNode spec) {
        return INSECURE.stream().anyMatch(key -> spec.path(key).asBoolean());
    }

    private static boolean inherits(ListEntry entry) {
        return entry.live().path(INHERITS).asBoolean();
    }

    private static boolean hasLogin(JsonNode spec) {
        return CREDENTIALS.stream().anyMatch(key -> !spec.path(key).asText().isEmpty());
    }

    @Override
    protected void save(ListEntry entry) {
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
        if (!entry.exists()) {
            testIfScoped(entry, body);
            connect(entry, () -> entry.send("POST", ROUTE, body));
            return;
        }
        update(entry, body, compare(entry, body), () -> {
            testIfScoped(entry, body);
            entry.send("PUT", ROUTE.below(url), body);
        });
    }

    /** Argo CD tests the connection of a repository that it saves only if it has no project. */
    private static void testIfScoped(ListEntry entry, JsonNode body) {
        if (entry.subject().namespace() != null && validates(entry)) {
            connect(entry, () -> entry.send("POST", RepositoryAccessCheck.ROUTE, body));
        }
    }

    private List<String> compare(ListEntry entry, JsonNode body) {
        if (validates(entry)) {
            return connect(entry, () -> compareByCreate(entry, ROUTE, body));
        }
        try {
            return compareByCreate(entry, ROUTE, body);
        } catch (ApiError e) {
            if (e.denied() || e.isTransient()) {
                throw e;
            }
            // Without a comparison, only a manifest that declares credentials can be trusted to have them all.
            boolean complete = CREDENTIALS.stream()
                    .anyMatch(key -> !key.equals("username") && entry.spec().has(key));
            return Stream.concat(
                            Json.keys(entry.spec()).stream(),
                            complete ? Stream.empty() : Stream.of("password", "sshPrivateKey"))
                    .toList();
        }
    }

    private static boolean validates(ListEntry entry) {
        return !entry.planning().settings().has(ApplyOptions.Switch.SKIP_VALIDATION);
    }

    /** Makes a call for which Argo CD connects to the repository. */
    private static <T> T connect(ListEntry entry, Supplier<T> call) {
        PlanningContext planning = entry.planning();
        boolean newTrust = planning.declares(KnownHostKind.NAME, TlsCertificateKind.NAME);
        Deadline grace = Deadline.after(newTrust ? TRUST_GRACE : Duration.ZERO);
        while (true) {
            try {
                return call.get();
            } catch (ApiError e) {
                if (e.denied() || e.isTransient()) {
                    throw e;
                } else if (grace.expired()
                        || !UNTRUSTED.matcher(e.serverMessage()).find()) {
                    throw new Failure(
                                    e.explanation().cause(),
                                    "Check its URL and credentials, and that Argo CD trusts its host.")
                            .causedBy(e);
                }
                String state = "Argo CD's repo server does not trust the host of " + entry.subject() + " yet";
                planning.context().log().status(state + ".");
                planning.context().deadline().sleep(Duration.ofSeconds(2));
                planning.context().deadline().check(state);
            }
        }
    }

    @Override
    void checkLoss(ListEntry entry, String keys) {
        throw wouldErase(entry, keys, "Declare that too, or declare it as \"\" to remove it.");
    }

    @Override
    protected void delete(ListEntry planned) {
        String url = normalizeUrl(planned.subject().name());
        Predicate<JsonNode> needs = application -> application.path("spec").findValuesAsText("repoURL").stream()
                .anyMatch(source -> normalizeUrl(source).equals(url));
        new DependentApplications(planned.subject(), Json.text(planned.spec(), "/project"), needs, planned.planning())
                .awaitLeaving();
        super.delete(planned);
    }

    @Override
    protected void remove(ListEntry entry) {
        entry.delete(
                ROUTE.below(Json.text(entry.live(), "/url")).with("appProject", Json.text(entry.live(), "/project")));
    }
}
