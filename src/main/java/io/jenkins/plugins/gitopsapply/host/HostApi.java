package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.MergeResult.MergeOutcome;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import okio.ByteString;

/** What is the same on every host: each write reads first, so that it is never made twice. */
abstract class HostApi implements PullRequests {

    static final String HEADS = "refs/heads/";

    private static final int TITLE_LENGTH = 250;
    private static final int STATUS_LENGTH = 140;

    /** @param id what the host needs to edit it */
    record PostedComment(List<String> id, String author, String text) {}

    /**
     * What the host said to a merge.
     *
     * @param lasting whether it would refuse again
     */
    record MergeAnswer(boolean lasting, String reason) {}

    final RestClient rest;

    HostApi(RestClient rest) {
        this.rest = rest;
    }

    abstract HttpUrl.Builder pullUrl(long number);

    abstract JsonNode fetch(long number);

    /** It makes further requests where the host's record of a pull request lacks something. */
    abstract PullRequest parse(JsonNode pull);

    /** At least the open requests between these branches. */
    abstract List<JsonNode> listOpen(String sourceBranch, String targetBranch);

    abstract JsonNode sendCreate(String sourceBranch, String targetBranch, String title, String description);

    abstract void sendUpdate(long number, String title, String description);

    abstract MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage);

    abstract void sendClose(long number, JsonNode pull);

    abstract List<PostedComment> comments(long number);

    /** This account, as {@link #comments} names an author. */
    abstract String account();

    abstract void sendComment(long number, String text);

    /** @return false if the comment is gone, or the host keeps this account from editing it */
    abstract boolean sendEdit(long number, PostedComment comment, String text);

    abstract void sendStatus(String commit, CommitStatus status);

    @Override
    public final PullRequest read(long number) {
        return parse(fetch(number));
    }

    @Override
    public final Optional<PullRequest> findOpen(String sourceBranch, String targetBranch) {
        return listOpen(sourceBranch, targetBranch).stream()
                .map(this::parse)
                .filter(request -> request.isOpen()
                        && !request.fromFork()
                        && request.sourceBranch().equals(sourceBranch)
                        && request.targetBranch().equals(targetBranch))
                .findFirst()
                // Lists leave out fields, or cut them.
                .map(request -> read(request.number()))
                .filter(PullRequest::isOpen);
    }

    @Override
    public final PullRequest create(String sourceBranch, String targetBranch, String title, String description) {
        Optional<PullRequest> open = findOpen(sourceBranch, targetBranch);
        if (open.isPresent()) {
            return open.get();
        }
        try {
            return parse(sendCreate(
                    sourceBranch,
                    targetBranch,
                    line(title, TITLE_LENGTH),
                    cut(description, limits().descriptionLength())));
        } catch (Failure e) {
            // Another build may have been faster, which each host reports in its own way.
            return findOpen(sourceBranch, targetBranch).orElseThrow(() -> e);
        }
    }

    @Override
    public final void update(long number, String title, String description) {
        sendUpdate(number, line(title, TITLE_LENGTH), cut(description, limits().descriptionLength()));
    }

    @Override
    public final MergeResult merge(long number, String expectedHead, String squashMessage) {
        JsonNode pull = fetch(number);
        PullRequest before = parse(pull);
        Optional<MergeResult> decided = decided(before, expectedHead);
        if (decided.isPresent()) {
            return decided.get();
        }
        MergeAnswer answer = sendMerge(before, pull, squashMessage);
        // The hosts use one status for many causes, so the request itself says what has happened.
        PullRequest after = read(number);
        return decided(after, expectedHead)
                .orElseGet(() -> new MergeResult(
                        answer.lasting() ? MergeOutcome.REFUSED : MergeOutcome.NOT_YET, answer.reason(), after));
    }

    private static Optional<MergeResult> decided(PullRequest request, String expectedHead) {
        if (!request.isOpen() && !request.isMerged()) {
            return Optional.of(new MergeResult(MergeOutcome.REFUSED, "The pull request is closed.", request));
        }
        if (request.head().isEmpty() && request.isOpen()) {
            return Optional.of(
                    new MergeResult(MergeOutcome.NOT_YET, "The host is still preparing the pull request.", request));
        }
        if (!expectedHead.startsWith(request.head())) {
            return Optional.of(new MergeResult(
                    MergeOutcome.HEAD_MOVED, "The head of the pull request is " + request.head() + ".", request));
        }
        return request.isMerged() ? Optional.of(new MergeResult(MergeOutcome.MERGED, "", request)) : Optional.empty();
    }

    /** Any other JSON would otherwise be read as a request that is closed, or that never ends. */
    final long number(JsonNode pull, String pointer) {
        if (!pull.at(pointer).isIntegralNumber()) {
            throw new Failure(
                    "The answer of " + rest.product() + " is not a pull request.",
                    "Check the kind of the Git host and " + argument("apiUrl") + ".");
        }
        return pull.at(pointer).asLong();
    }

    final MergeAnswer notYet(String reason) {
        return new MergeAnswer(false, rest.product() + " does not allow the merge yet: " + reason + ".");
    }

    /** @param later whether an error means that the merge may be possible later */
    final MergeAnswer mergeAnswer(HttpReply reply, boolean later, ApiPurpose purpose) {
        if (reply.successful()) {
            return new MergeAnswer(false, rest.product() + " is merging.");
        }
        if (later) {
            String message = rest.message(reply);
            return notYet(message.isEmpty() ? "HTTP " + reply.status() : message);
        }
        var failure = rest.failure(reply, purpose).explanation();
        return new MergeAnswer(true, failure.cause() + " " + failure.remedy());
    }

    @Override
    public final PullRequest close(long number) {
        JsonNode pull = fetch(number);
        PullRequest before = parse(pull);
        if (!before.isOpen()) {
            return before;
        }
        try {
            sendClose(number, pull);
        } catch (Failure e) {
            return Optional.of(read(number)).filter(after -> !after.isOpen()).orElseThrow(() -> e);
        }
        return read(number);
    }

    @Override
    public final void comment(long number, String key, String markdown) {
        // Bitbucket shows an HTML comment as text, but no Markdown shows the definition of a link.
        String marker = "[//]: # (gitops-apply " + digest(key) + ")";
        String text = marker + "\n\n" + cut(markdown, limits().commentLength());
        // Anyone can copy the marker, and an account with write access may be able to edit their comment.
        String account = account();
        for (PostedComment comment : comments(number)) {
            if (comment.text().startsWith(marker)
                    && comment.author().equals(account)
                    && sendEdit(number, comment, text)) {
                return;
            }
        }
        sendComment(number, text);
    }

    /** For a request that the host answers with 409 when someone else has just made a change. */
    final HttpReply unlessRaced(HttpReply reply, ApiPurpose purpose) {
        if (reply.status() == 409) {
            throw new TransientFailure(rest.failure(reply, purpose));
        }
        return reply;
    }

    /** For {@link #sendEdit}. */
    final boolean edited(HttpReply reply, ApiPurpose purpose) {
        if (reply.status() == 404) {
            return false;
        }
        rest.body(reply, purpose);
        return true;
    }

    @Override
    public final void setStatus(String commit, CommitStatus status) {
        if (!commit.matches("\\p{XDigit}{40,64}")) {
            throw new IllegalArgumentException("Not a full hash: " + commit);
        }
        // GitHub refuses a description with a character of four bytes.
        String description = line(status.description().replaceAll("[^\\x00-\\uFFFF]", ""), STATUS_LENGTH);
        sendStatus(commit, new CommitStatus(status.name(), status.state(), description, status.url()));
    }

    private static String line(String text, int most) {
        return cut(text.strip().replaceAll("\\s+", " "), most);
    }

    static String cut(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(most - 2)) ? most - 2 : most - 1) + "…";
    }

    static String subject(String message) {
        return message.lines().findFirst().orElse("");
    }

    static String afterSubject(String message) {
        return message.substring(subject(message).length()).strip();
    }

    static String digest(String text) {
        return ByteString.encodeString(text, UTF_8).sha256().hex().substring(0, 32);
    }

    /** Whether two ids differ. One that is missing equals none. */
    static boolean differ(JsonNode pull, String pointer, String otherPointer) {
        String id = Json.text(pull, pointer);
        return id.isEmpty() || !id.equals(Json.text(pull, otherPointer));
    }

    static String branch(String ref) {
        return ref.startsWith(HEADS) ? ref.substring(HEADS.length()) : ref;
    }
}
