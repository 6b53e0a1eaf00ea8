package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclarativeSecret;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListedKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.VisibilityCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What repositories and credential templates share. Argo CD hides their credentials, gives them no place for a
 * fingerprint, and erases whatever an update leaves out. But a create of one that exists writes nothing and names the
 * fields that differ, so an apply starts with that. A plan may not, since it would create one that had just been deleted.
 * So it takes each hidden value that is declared for a change.
 */
@Restricted(NoExternalUse.class)
public abstract class RepositorySecretKind extends ListedKind {
    private static final Set<String> NOT_DECLARED = Set.of("repo", "url", "connectionState", "inheritedCreds");
    private static final Pattern DIFFERENCE = Pattern.compile("spec is different.*?keys \"([^\"]*)\"");

    private final String label;
    private final String type;

    RepositorySecretKind(String label, String type, WriteOrder saveOrder, WriteOrder deleteOrder) {
        super(saveOrder, deleteOrder);
        this.label = label;
        this.type = type;
    }

    @Override
    public final String form() {
        return DeclarativeSecret.form(label);
    }

    @Override
    public final boolean describes(Document document) {
        return DeclarativeSecret.describes(document, label);
    }

    @Override
    public final List<Document> check(Document manifest, PlanningContext planning) {
        var secret = new DeclarativeSecret(manifest, planning);
        List<String> keys = keys(planning);
        keys.forEach(field -> Optional.ofNullable(secretKeys().get(field)).ifPresent(key -> secret.rename(key, field)));
        // Argo CD's own examples give templates a name, which it does not read.
        secret.allow(Stream.concat(keys.stream(), Stream.of("url", "name"))
                .distinct()
                .toList());
        ObjectNode spec = secret.typed(keys, planning.schema().type(type));
        return secret.url("url").stream()
                .map(url -> secret.object(name(), "url", url, spec.put("url", url)))
                .toList();
    }

    private List<String> keys(PlanningContext planning) {
        return planning.schema().type(type).fields().stream()
                .filter(key -> !NOT_DECLARED.contains(key))
                .toList();
    }

    /** The API's fields that Argo CD reads from a Secret under another key, each with that key. */
    Map<String, String> secretKeys() {
        return Map.of();
    }

    @Override
    public final ObjectNode export(ObjectNode live, PlanningContext planning) {
        String title = Json.text(live, "/spec/project") + " " + Json.text(live, "/spec/url");
        return DeclarativeSecret.export(label, title.strip(), Json.object(), own(live.path("spec")), planning.server());
    }

    /** The part of a live spec that can be declared as it is. */
    JsonNode own(JsonNode spec) {
        return spec;
    }

    @Override
    protected final String identity(Subject subject) {
        return subject.namespace() + " " + normalizeUrl(subject.name());
    }

    /** Argo CD ignores case, a final {@code .git}, and which way an SSH URL is written. */
    public static String normalizeUrl(String url) {
        return url.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^([^/:@]+@[^/:]+):", "$1/")
                .replaceFirst("^ssh://", "")
                .replaceFirst("\\.git$", "");
    }

    @Override
    protected final void checkAbsent(ListEntry entry) {
        VisibilityCheck.check(entry.document(), "repositories", entry.subject().qualifiedName(), entry.planning());
    }

    @Override
    protected Change withHidden(Change change, ListEntry entry) {
        String hidden = String.join(", ", declaredHidden(entry));
        return hidden.isEmpty()
                ? change
                : change.withUnverified(
                        "Argo CD does not show its " + hidden
                                + ", so a plan cannot tell what has changed there. An apply lets Argo CD compare them, and updates what differs.");
    }

    /** Whether the list tells all that matters about this field of an existing object. */
    abstract boolean shows(String key, ListEntry entry);

    final List<String> declaredHidden(ListEntry entry) {
        return Json.keys(entry.spec()).stream()
                .filter(key -> !key.equals("url") && !shows(key, entry))
                .toList();
    }

    final List<String> undeclaredHidden(ListEntry entry) {
        return keys(entry.planning()).stream()
                .filter(key -> !entry.spec().has(key) && !shows(key, entry))
                .toList();
    }

    /** Sends the declared object as a create, which writes nothing if it exists. Returns the fields in which an existing one differs. */
    final List<String> compareByCreate(ListEntry entry, ApiRoute route, JsonNode body) {
        try {
            entry.send("POST", route, body);
            return List.of();
        } catch (ApiError e) {
            Matcher difference = DIFFERENCE.matcher(e.serverMessage());
            if (!entry.exists() || !difference.find()) {
                throw e;
            }
            // These are Go's names, which differ from the API's in case alone.
            return Stream.of(difference.group(1).split(",", -1))
                    .map(name -> keys(entry.planning()).stream()
                            .filter(name::equalsIgnoreCase)
                            .findFirst()
                            .orElse(name))
                    .toList();
        }
    }

    /**
     * Updates an object, unless it differs only in hidden values that the manifest leaves out, as an export does. Those
     * are added to the body.
     *
     * @param differing what {@link #compareByCreate} gave
     * @param send sends the body
     */
    final void update(ListEntry entry, ObjectNode body, List<String> differing, Runnable send) {
        RunLog log = entry.planning().context().log();
        List<String> omitted = undeclaredHidden(entry).stream()
                .filter(differing::contains)
                .sorted()
                .toList();
        if (omitted.containsAll(differing)) {
            log.event(entry.subject() + " is already as declared, and was not written.");
            return;
        }
        var lost = new ArrayList<String>();
        for (String key : omitted) {
            storedValue(entry, body, key).ifPresentOrElse(value -> body.set(key, value), () -> lost.add(key));
        }
        if (!lost.isEmpty()) {
            checkLoss(entry, String.join(", ", lost));
        }
        send.run();
        String hidden =
                declaredHidden(entry).stream().filter(differing::contains).collect(joining(", "));
        if (!hidden.isEmpty()) {
            log.event("Updated these hidden fields of " + entry.subject() + ": " + hidden);
        }
    }

    /** The stored value of a hidden field that is known not to be empty, where that can be found out. */
    Optional<JsonNode> storedValue(ListEntry entry, ObjectNode body, String key) {
        return isSwitch(key, entry.planning()) ? Optional.of(BooleanNode.TRUE) : Optional.empty();
    }

    final boolean isSwitch(String key, PlanningContext planning) {
        return planning.schema()
                .type(type)
                .child(key)
                .filter(field -> field.shape() == SchemaType.Shape.BOOLEAN)
                .isPresent();
    }

    /** Fails unless an update may erase these fields. */
    abstract void checkLoss(ListEntry entry, String keys);

    static Failure wouldErase(ListEntry entry, String keys, String remedy) {
        return new Failure(
                entry.document().location("") + ": " + entry.subject() + " was not changed: an update would erase its "
                        + keys + ".",
                remedy);
    }
}
