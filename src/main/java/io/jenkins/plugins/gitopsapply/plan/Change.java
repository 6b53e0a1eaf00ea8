package io.jenkins.plugins.gitopsapply.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What an apply would do to one object. Nothing in it is secret.
 *
 * @param namespace null where the kind has none, or it is the server's own
 * @param status null in a plan
 * @param diff the hunks of a unified diff
 * @param revision the commit to be synced, where it is known
 * @param notes consequences that the diff does not show
 * @param url the object's page on its server
 * @param preview what a sync would do to an Application's Kubernetes resources; null where that was not asked for or
 *     cannot be rendered. It is no part of the digest.
 * @param unverified whether it is an update only because declared values cannot be compared. Every plan of that
 *     manifest has it, so the digest's goal covers it.
 * @param proposed whether it goes through a pull request that is not merged. Its status is then that of the push to the
 *     request's branch. It is no part of the digest.
 */
@Restricted(NoExternalUse.class)
public record Change(
        String kind,
        String name,
        @Nullable String namespace,
        Action action,
        @Nullable Status status,
        List<FieldChange> fields,
        String diff,
        @Nullable String revision,
        List<String> notes,
        @Nullable String url,
        @Nullable List<Change> preview,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unverified,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean proposed) {

    public Change {
        fields = List.copyOf(fields);
        notes = List.copyOf(notes);
        preview = preview == null ? null : List.copyOf(preview);
    }

    public static Change of(Subject subject, Action action, Comparison comparison) {
        return new Change(
                subject.kind(),
                subject.name(),
                subject.namespace(),
                action,
                null,
                comparison.fields(),
                comparison.diff(),
                null,
                List.of(),
                null,
                null,
                false,
                false);
    }

    /** A change to the text of a YAML file, with its secrets masked. A file that does not exist is empty. */
    public static Change ofYamlFile(Subject subject, Action action, String before, String after, Secrets secrets) {
        var hiddenBefore = new ArrayList<String>();
        var hiddenAfter = new ArrayList<String>();
        Change change = of(
                subject,
                action,
                Comparison.ofText(
                        Redaction.ofYaml(before, secrets, hiddenBefore::add),
                        Redaction.ofYaml(after, secrets, hiddenAfter::add)));
        // This is a note, because a mark in the diff would be part of the digest.
        boolean secretChanged = !hiddenBefore.isEmpty() && !hiddenAfter.isEmpty() && !hiddenBefore.equals(hiddenAfter);
        return secretChanged ? change.withNotes(List.of("Masked values in this file change.")) : change;
    }

    public Subject subject() {
        return new Subject(kind, name, namespace);
    }

    public Change withAction(Action value) {
        return new Change(
                kind,
                name,
                namespace,
                value,
                status,
                fields,
                diff,
                revision,
                notes,
                url,
                preview,
                unverified,
                proposed);
    }

    public Change withStatus(Status value) {
        return new Change(
                kind,
                name,
                namespace,
                action,
                value,
                fields,
                diff,
                revision,
                notes,
                url,
                preview,
                unverified,
                proposed);
    }

    public Change withRevision(@Nullable String value) {
        return new Change(
                kind, name, namespace, action, status, fields, diff, value, notes, url, preview, unverified, proposed);
    }

    public Change withNotes(List<String> more) {
        List<String> all = Stream.concat(notes.stream(), more.stream()).toList();
        return new Change(
                kind, name, namespace, action, status, fields, diff, revision, all, url, preview, unverified, proposed);
    }

    public Change withField(FieldChange field) {
        List<FieldChange> all = Stream.concat(fields.stream(), Stream.of(field)).toList();
        return new Change(
                kind, name, namespace, action, status, all, diff, revision, notes, url, preview, unverified, proposed);
    }

    public Change withUrl(@Nullable String value) {
        return new Change(
                kind,
                name,
                namespace,
                action,
                status,
                fields,
                diff,
                revision,
                notes,
                value,
                preview,
                unverified,
                proposed);
    }

    public Change withPreview(List<Change> value) {
        return new Change(
                kind, name, namespace, action, status, fields, diff, revision, notes, url, value, unverified, proposed);
    }

    public Change withProposed(boolean value) {
        return new Change(
                kind, name, namespace, action, status, fields, diff, revision, notes, url, preview, unverified, value);
    }

    /** With a note on values that cannot be compared, for which even an unchanged object has to be updated. */
    public Change withUnverified(String note) {
        Change update = action == Action.NONE
                ? new Change(
                        kind,
                        name,
                        namespace,
                        Action.UPDATE,
                        status,
                        fields,
                        diff,
                        revision,
                        notes,
                        url,
                        preview,
                        true,
                        proposed)
                : this;
        return update.withNotes(List.of(note));
    }

    /** Whether the object is known not to be as it was asked for. */
    boolean differs() {
        return action != Action.NONE && !unverified;
    }

    /** Masks all but the fields and the diff, which are masked when they are made. */
    public Change masked(Secrets secrets, UnaryOperator<String> showNote) {
        Subject shown = subject().masked(secrets);
        return new Change(
                kind,
                shown.name(),
                shown.namespace(),
                action,
                status,
                fields,
                diff,
                revision == null ? null : secrets.maskName(revision),
                notes.stream().map(showNote).toList(),
                url == null ? null : secrets.maskName(url),
                preview == null
                        ? null
                        : preview.stream()
                                .map(resource -> resource.masked(secrets, showNote))
                                .toList(),
                unverified,
                proposed);
    }

    /** Such as "create", or "created" once it is done. */
    public String verb() {
        if (status == Status.DONE && !proposed) {
            return action.pastTense();
        }
        return action == Action.NONE ? "keep" : action.word();
    }

    /** Its status as people read it, such as "not reached" or "proposed"; empty in a plan. */
    public String statusText() {
        if (status == null) {
            return "";
        }
        return status == Status.DONE && proposed ? "proposed" : status.word().replace('-', ' ');
    }

    /** The preview, or nothing. */
    public List<Change> resources() {
        return requireNonNullElse(preview, List.of());
    }

    public enum Action {
        CREATE,
        UPDATE,
        DELETE,
        SYNC,
        NONE;

        /** What it takes to make an object as it is declared. */
        public static Action toReach(boolean exists, Comparison difference) {
            return !exists ? CREATE : difference.differs() ? UPDATE : NONE;
        }

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String pastTense() {
            return switch (this) {
                case CREATE -> "created";
                case UPDATE -> "updated";
                case DELETE -> "deleted";
                case SYNC -> "synced";
                case NONE -> "kept";
            };
        }
    }

    public enum Status {
        DONE,
        FAILED,
        /** It was sent, and no answer came. */
        UNKNOWN,
        NOT_REACHED;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
