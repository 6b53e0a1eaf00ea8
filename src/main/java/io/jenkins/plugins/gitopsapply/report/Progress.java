package io.jenkins.plugins.gitopsapply.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where the wait for one object stands.
 *
 * @param summary continues a sentence that starts with the subject: "is Synced at 4f2a91c but Progressing"
 * @param details the resources that are not ready, and why
 * @param remedy what to do if it ends like this
 * @param revision the commit that is being waited for
 * @param sync how far its sync has come; null where it has none, or that has not been started
 * @param code the sort of its failure or of its last poll's error, where that has a code of its own
 * @param diagnosis null until it has failed or timed out, and where its system tells nothing more
 * @param failure why it is being rolled back or reverted, for as long as that lasts. It stands apart from the summary,
 *     so that the console says it once.
 */
@Restricted(NoExternalUse.class)
public record Progress(
        Subject subject,
        State state,
        String summary,
        List<String> details,
        String remedy,
        @Nullable String revision,
        Change.@Nullable Status sync,
        @Nullable ErrorCode code,
        @Nullable Diagnosis diagnosis,
        @Nullable Explanation failure) {

    public Progress {
        details = List.copyOf(details);
    }

    public Progress(
            Subject subject,
            State state,
            String summary,
            List<String> details,
            String remedy,
            @Nullable String revision) {
        this(subject, state, summary, details, remedy, revision, null, null, null, null);
    }

    /** The failure of an object that someone else has changed since this run did. */
    public static Progress superseded(Subject subject, String how, String remedy, @Nullable String revision) {
        return new Progress(subject, State.FAILED, "was superseded: " + how, List.of(), remedy, revision)
                .withCode(ErrorCode.SUPERSEDED);
    }

    /** The last of each object, in the order in which the objects first appear. */
    public static List<Progress> latest(List<Progress> earlier, List<Progress> later) {
        var bySubject = new LinkedHashMap<Subject, Progress>();
        Stream.concat(earlier.stream(), later.stream())
                .forEach(progress -> bySubject.put(progress.subject(), progress));
        return List.copyOf(bySubject.values());
    }

    public Progress withSync(Change.@Nullable Status value) {
        return new Progress(subject, state, summary, details, remedy, revision, value, code, diagnosis, failure);
    }

    public Progress withCode(ErrorCode value) {
        return new Progress(subject, state, summary, details, remedy, revision, sync, value, diagnosis, failure);
    }

    public Progress withDiagnosis(@Nullable Diagnosis value) {
        return new Progress(subject, state, summary, details, remedy, revision, sync, code, value, failure);
    }

    /** This step of a rollback or a revert, with the failure that led to it. */
    public Progress recoveringFrom(Progress failed) {
        return new Progress(
                subject, state, summary, details, remedy, revision, sync, code, failed.diagnosis, failed.explanation());
    }

    /** Its failure, as lines that can follow its summary and details. */
    public List<String> failureLines() {
        return failure == null
                ? List.of()
                : Stream.concat(
                                Stream.of("Before that, " + failure.cause()),
                                failure.details().stream().map(line -> "  " + line))
                        .toList();
    }

    /** What its diagnosis adds to its summary, details and failure. */
    public List<String> diagnosisLines() {
        return diagnosis == null
                ? List.of()
                : diagnosis.lines(
                        String.join("\n", summary, String.join("\n", details), String.join("\n", failureLines())));
    }

    public Progress failing(String newSummary) {
        return new Progress(
                subject, State.FAILED, newSummary, details, remedy, revision, sync, code, diagnosis, failure);
    }

    public Explanation explanation() {
        return new Explanation(
                subject + " " + summary + (summary.endsWith(".") ? "" : "."),
                details,
                remedy,
                requireNonNullElse(code, ErrorCode.FAILED));
    }

    public Progress withDetail(String line) {
        return new Progress(
                subject,
                state,
                summary,
                Stream.concat(details.stream(), Stream.of(line)).toList(),
                remedy,
                revision,
                sync,
                code,
                diagnosis,
                failure);
    }

    public Progress map(UnaryOperator<String> change) {
        return new Progress(
                subject,
                state,
                change.apply(summary),
                details.stream().map(change).toList(),
                change.apply(remedy),
                revision,
                sync,
                code,
                diagnosis == null ? null : diagnosis.map(change),
                failure == null ? null : failure.map(change));
    }

    Progress withMaskedNames(Secrets secrets) {
        String shown = revision == null ? null : secrets.maskName(revision);
        return new Progress(
                subject.masked(secrets), state, summary, details, remedy, shown, sync, code, diagnosis, failure);
    }

    public enum State {
        WAITING,
        READY,
        FAILED;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
