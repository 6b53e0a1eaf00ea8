package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.Json.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.host.PullRequest.MergeReadiness;
import io.jenkins.plugins.gitopsapply.host.PullRequest.RequestState;
import io.jenkins.plugins.gitopsapply.host.RestClient.ApiPurpose;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import okhttp3.HttpUrl;

/** Azure DevOps Services, and Azure DevOps Server since 2022. */
final class AzureDevOpsApi extends HostApi {
    private static final HostLimits LIMITS = new HostLimits(149_000, 4_000, true, Duration.ofSeconds(20));
    private static final String FORM = "ORGANIZATION/PROJECT/_git/REPOSITORY";
    private static final String VERSION = "7.0";
    private static final String PREVIEW_VERSION = "7.0-preview.1";
    /** The id of the branch policy "Limit merge types". */
    private static final String MERGE_TYPES = "fa4e907d-c16b-4a4c-9dfa-4916e5d171ab";

    private static final String CONTRIBUTE = "the scope \"Code: Read & write\"";
    private static final ApiPurpose READ = new ApiPurpose("read pull requests", "the scope \"Code: Read\"");
    private static final ApiPurpose WRITE = new ApiPurpose("write a pull request", CONTRIBUTE);
    private static final ApiPurpose MERGE = new ApiPurpose("merge", CONTRIBUTE);
    private static final ApiPurpose COMMENT = new ApiPurpose("comment", CONTRIBUTE);
    private static final ApiPurpose STATUS = new ApiPurpose("set a commit status", "the scope \"Code: Status\"");

    /** Each method of merging, with the policy's setting that allows it. */
    private static final List<Map.Entry<String, String>> METHODS = List.of(
            Map.entry("noFastForward", "allowNoFastForward"),
            Map.entry("squash", "allowSquash"),
            Map.entry("rebase", "allowRebase"),
            Map.entry("rebaseMerge", "allowRebaseMerge"));

    /** @param collection the URL of the organization, or of a server's collection */
    private record AzureRepository(String collection, String project, String name) {
        static AzureRepository of(ApiAddress address) {
            List<String> path = address.segments();
            if (address.repository().isSsh() && path.size() == 4 && path.get(0).equals("v3")) {
                boolean service = address.host().matches("ssh\\.dev\\.azure\\.com|vs-ssh\\.visualstudio\\.com");
                String collection = service && address.apiUrl() == null
                        ? HttpUrl.get("https://dev.azure.com")
                                .newBuilder()
                                .addPathSegment(path.get(1))
                                .toString()
                        : address.site(path.size(), "/_apis");
                return new AzureRepository(collection, path.get(2), path.get(3));
            }
            List<String> name = address.name(2, FORM);
            if (!name.get(0).equals("_git")) {
                throw address.notOfForm(FORM);
            }
            // A repository that is named as its project may leave the project out.
            boolean withoutProject = path.size() == 2
                    || (path.size() == 3
                            && (!address.host().endsWith(".visualstudio.com")
                                    || path.get(0).equalsIgnoreCase("DefaultCollection")));
            return withoutProject
                    ? new AzureRepository(address.site(2, "/_apis"), name.get(1), name.get(1))
                    : new AzureRepository(address.site(3, "/_apis"), path.get(path.size() - 3), name.get(1));
        }
    }

    private final String project;
    private final List<String> repository;

    AzureDevOpsApi(ApiAddress address, ApiConnection connection) {
        this(AzureRepository.of(address), address, connection);
    }

    private AzureDevOpsApi(AzureRepository found, ApiAddress address, ApiConnection connection) {
        super(new RestClient(
                "Azure DevOps",
                address,
                connection,
                found.collection(),
                // A token of Microsoft Entra is a JWT. A personal access token is a password, with any user name.
                connection.secret().matches("eyJ[\\w-]*\\.[\\w-]+\\.[\\w-]+")
                        ? connection.bearer()
                        : connection.basic(),
                // Otherwise the answer to a wrong token is a page for signing in.
                Map.of("X-TFS-FedAuthRedirect", "Suppress")));
        this.project = found.project();
        this.repository = List.of(project, "_apis", "git", "repositories", found.name());
    }

    private HttpUrl.Builder url(Object... segments) {
        return rest.url(repository, segments).addQueryParameter("api-version", VERSION);
    }

    @Override
    public HostLimits limits() {
        return LIMITS;
    }

    @Override
    HttpUrl.Builder pullUrl(long number) {
        return url("pullrequests", number);
    }

    @Override
    JsonNode fetch(long number) {
        return rest.get(pullUrl(number), READ);
    }

    @Override
    PullRequest parse(JsonNode pull) {
        long number = number(pull, "/pullRequestId");
        RequestState state = switch (text(pull, "/status")) {
            case "completed" -> RequestState.MERGED;
            case "abandoned" -> RequestState.CLOSED;
            default -> RequestState.OPEN;
        };
        boolean fork = pull.hasNonNull("forkSource");
        String source = text(pull, "/sourceRefName");
        return new PullRequest(
                number,
                state,
                text(pull, "/title"),
                text(pull, "/description"),
                branch(fork ? text(pull, "/forkSource/name") : source),
                branch(text(pull, "/targetRefName")),
                text(pull, "/lastMergeSourceCommit/commitId"),
                // The head is a parent of the test merge.
                fork ? "refs/pull/" + number + "/merge" : source,
                state == RequestState.MERGED ? text(pull, "/lastMergeCommit/commitId") : "",
                fork,
                text(pull, "/createdBy/displayName"),
                rest.url(List.of(project, "_git", repository.get(4)), "pullrequest", number)
                        .toString(),
                switch (mergeStatus(pull)) {
                    case "succeeded" -> MergeReadiness.READY;
                    case "conflicts" -> MergeReadiness.CONFLICT;
                    default -> MergeReadiness.NOT_YET;
                });
    }

    private static String mergeStatus(JsonNode pull) {
        return pull.path("isDraft").asBoolean() ? "draft" : text(pull, "/mergeStatus");
    }

    /** Only a fork can have a second open request between two branches of the same names, so one page is enough. */
    @Override
    List<JsonNode> listOpen(String sourceBranch, String targetBranch) {
        return list(
                url("pullrequests")
                        .addQueryParameter("searchCriteria.status", "active")
                        .addQueryParameter("searchCriteria.sourceRefName", HEADS + sourceBranch)
                        .addQueryParameter("searchCriteria.targetRefName", HEADS + targetBranch),
                READ);
    }

    private List<JsonNode> list(HttpUrl.Builder first, ApiPurpose purpose) {
        return rest.list(
                first,
                "/value",
                purpose,
                (url, reply) -> Optional.of(reply.header("x-ms-continuationtoken"))
                        .filter(token -> !token.isEmpty())
                        .map(token -> url.newBuilder()
                                .setQueryParameter("continuationToken", token)
                                .build()));
    }

    @Override
    JsonNode sendCreate(String sourceBranch, String targetBranch, String title, String description) {
        JsonNode body = Json.object()
                .put("sourceRefName", HEADS + sourceBranch)
                .put("targetRefName", HEADS + targetBranch)
                .put("title", title)
                .put("description", description);
        return rest.call("POST", url("pullrequests"), body, WRITE);
    }

    @Override
    void sendUpdate(long number, String title, String description) {
        JsonNode body = Json.object().put("title", title).put("description", description);
        rest.call("PATCH", pullUrl(number), body, WRITE);
    }

    @Override
    MergeAnswer sendMerge(PullRequest request, JsonNode pull, String squashMessage) {
        // It is also "queued" while an earlier call is carried out.
        if (Set.of("draft", "queued", "notSet", "conflicts").contains(mergeStatus(pull))) {
            return notYet("its merge status is \"" + mergeStatus(pull) + "\"");
        }
        String method = method(pull);
        ObjectNode body = Json.object().put("status", "completed");
        body.putObject("lastMergeSourceCommit").put("commitId", request.head());
        ObjectNode options = body.putObject("completionOptions").put("mergeStrategy", method);
        if (method.equals("squash")) {
            // All the options together may have 4,000 characters.
            options.put("mergeCommitMessage", cut(squashMessage, 3_000));
        }
        HttpReply reply = rest.send("PATCH", url("pullrequests", request.number()), body);
        boolean policy = text(reply.json(), "/typeKey").equals("GitPullRequestUpdateRejectedByPolicyException");
        return mergeAnswer(reply, policy || reply.status() == 409, MERGE);
    }

    /** The first that every policy of the target branch allows. */
    private String method(JsonNode pull) {
        var url = rest.url(List.of(project, "_apis", "git", "policy", "configurations"))
                .addQueryParameter("repositoryId", text(pull, "/repository/id"))
                .addQueryParameter("refName", text(pull, "/targetRefName"))
                .addQueryParameter("policyType", MERGE_TYPES)
                .addQueryParameter("api-version", PREVIEW_VERSION);
        List<JsonNode> policies = list(url, READ).stream()
                .filter(policy -> policy.path("isEnabled").asBoolean())
                .map(policy -> policy.path("settings"))
                .toList();
        return METHODS.stream()
                .filter(method -> policies.stream()
                        .allMatch(settings -> settings.path(method.getValue()).asBoolean()
                                || (method.getKey().equals("squash")
                                        && settings.path("useSquashMerge").asBoolean())))
                .findFirst()
                .orElse(METHODS.get(0))
                .getKey();
    }

    @Override
    void sendClose(long number, JsonNode pull) {
        rest.call("PATCH", pullUrl(number), Json.object().put("status", "abandoned"), WRITE);
    }

    @Override
    List<PostedComment> comments(long number) {
        return list(url("pullrequests", number, "threads"), COMMENT).stream()
                .filter(thread -> !thread.path("isDeleted").asBoolean()
                        && !thread.at("/comments/0/isDeleted").asBoolean())
                .map(thread -> new PostedComment(
                        List.of(text(thread, "/id"), text(thread, "/comments/0/id")),
                        text(thread, "/comments/0/author/id"),
                        text(thread, "/comments/0/content")))
                .toList();
    }

    @Override
    String account() {
        var url = rest.url(List.of("_apis", "connectionData")).addQueryParameter("api-version", PREVIEW_VERSION);
        return rest.require(rest.send("GET", url, null), "/authenticatedUser/id", COMMENT);
    }

    /** The thread has no status, since an active one would block the merge where comments must be resolved. */
    @Override
    void sendComment(long number, String text) {
        ObjectNode body = Json.object();
        body.putArray("comments").addObject().put("content", text).put("commentType", "text");
        rest.call("POST", url("pullrequests", number, "threads"), body, COMMENT);
    }

    @Override
    boolean sendEdit(long number, PostedComment comment, String text) {
        var url = url(
                "pullrequests",
                number,
                "threads",
                comment.id().get(0),
                "comments",
                comment.id().get(1));
        return edited(rest.send("PATCH", url, Json.object().put("content", text)), COMMENT);
    }

    @Override
    void sendStatus(String commit, CommitStatus status) {
        ObjectNode body = Json.object()
                .put("state", status.word("pending", "succeeded", "failed"))
                .put("description", status.description());
        body.putObject("context").put("name", status.name());
        status.link(2_000).ifPresent(url -> body.put("targetUrl", url));
        rest.call("POST", url("commits", commit, "statuses"), body, STATUS);
    }
}
