package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What repositories and credential templates share. Argo CD hides their credentials, gives them no place for a
 * fingerprint, and blanks whatever an update leaves out. But a create of one that exists writes nothing and names the
 * fields that differ, so an apply starts with that. A plan may not: it would create one that had just been deleted.
 */
abstract class RemoteKind extends ListedKind {
    static final List<String> CREDENTIALS = List.of(
            "username",
            "password",
            "bearerToken",
            "sshPrivateKey",
            "tlsClientCertData",
            "tlsClientCertKey",
            "githubAppPrivateKey",
            "gcpServiceAccountKey",
            "azureServicePrincipalClientSecret");

    private static final Set<String> NOT_DECLARED = Set.of("repo", "url", "connectionState", "inheritedCreds");
    private static final Pattern DIFFERENCE = Pattern.compile("spec is different.*?keys \"([^\"]*)\"");

    private final String label;
    private final String type;

    RemoteKind(String label, String type, Stage saving, Stage deleting) {
        super(saving, deleting);
        this.label = label;
        this.type = type;
    }

    @Override
    public final String form() {
        return SecretForm.form(label);
    }

    @Override
    public final boolean describes(Document document) {
        return SecretForm.describes(document, label);
    }

    @Override
    public final List<Document> check(Document manifest, Planning planning) {
        var secret = new SecretForm(manifest, planning);
        Type fields = planning.schema().type(type);
        List<String> keys = fields.fields().stream()
                .filter(key -> !NOT_DECLARED.contains(key))
                .toList();
        keys.forEach(field -> Optional.ofNullable(secretKeys().get(field)).ifPresent(key -> secret.rename(key, field)));
        // Argo CD's own examples give templates a name, which it does not read.
        secret.allow(Stream.concat(keys.stream(), Stream.of("url", "name"))
                .distinct()
                .toList());
        ObjectNode spec = secret.typed(keys, fields);
        return secret.url("url").stream()
                .map(url -> secret.object(name(), "url", url, spec.put("url", url)))
                .toList();
    }

    /** The API's fields that Argo CD reads from a Secret under another key, each with that key. */
    Map<String, String> secretKeys() {
        return Map.of();
    }

    @Override
    public final ObjectNode export(ObjectNode live, Planning planning) {
        String title = Json.text(live, "/spec/project") + " "
                + Json.text(live, "/spec/url").replaceFirst("\\w+://", "");
        return SecretForm.export(label, title.strip(), Json.object(), own(live.path("spec")), planning.server());
    }

    /** The part of a live spec that can be declared as it is. */
    JsonNode own(JsonNode spec) {
        return spec;
    }

    @Override
    final String identity(Subject subject) {
        return subject.namespace() + " " + normal(subject.name());
    }

    /** Argo CD ignores case, a final {@code .git}, and which way an SSH URL is written. */
    static String normal(String url) {
        return url.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^([^/:@]+@[^/:]+):", "$1/")
                .replaceFirst("^ssh://", "")
                .replaceFirst("\\.git$", "");
    }

    @Override
    final void checkAbsent(Entry entry) {
        Visibility.check(entry.document(), "repositories", entry.subject().qualifiedName(), entry.planning());
    }

    @Override
    final Optional<String> hidden(Entry entry) {
        JsonNode shown = view(entry.spec(), entry);
        String keys = Json.keys(entry.spec()).stream()
                .filter(key -> !shown.has(key) && !shownWhenSet(key))
                .collect(joining(", "));
        return Optional.of(keys).filter(text -> !text.isEmpty());
    }

    /** Whether the list shows this field, unless it is empty or inherited. */
    abstract boolean shownWhenSet(String key);

    /** Offers the declared object as a new one. Returns the fields in which an existing one differs, in lower case. */
    static List<String> offer(Entry entry, Route route, JsonNode body) {
        try {
            entry.send("POST", route, body);
            return List.of();
        } catch (ApiError e) {
            Matcher difference = DIFFERENCE.matcher(e.words());
            if (!entry.exists() || !difference.find()) {
                throw e;
            }
            return List.of(difference.group(1).toLowerCase(Locale.ROOT).split(",", -1));
        }
    }

    /** Fails if a credential differs only because the manifest is silent on it. */
    static void refuseToBlank(Entry entry, List<String> differing) {
        String lost = CREDENTIALS.stream()
                .filter(key -> differing.contains(key.toLowerCase(Locale.ROOT))
                        && !entry.spec().has(key))
                .collect(joining(", "));
        if (!lost.isEmpty()) {
            throw new Failure(
                    entry.document().location("") + ": " + entry.subject()
                            + " was left as it is: an update would blank its " + lost + ".",
                    "Declare that too, or declare it as \"\" to remove it.");
        }
    }

    static void announce(Entry entry, List<String> differing) {
        String declared = Json.keys(entry.spec()).stream()
                .filter(key -> differing.contains(key.toLowerCase(Locale.ROOT)))
                .collect(joining(", "));
        entry.announceHidden(declared.isEmpty() ? "settings that are no longer declared" : declared);
    }

    /** Whether the two differ in nothing but credentials that the manifest is silent on, as an export is. */
    static boolean onlyUndeclaredCredentials(Entry entry, List<String> differing) {
        return CREDENTIALS.stream()
                .filter(key -> !entry.spec().has(key))
                .map(key -> key.toLowerCase(Locale.ROOT))
                .toList()
                .containsAll(differing);
    }
}
