package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Reads many applications of one poll with one list for each project and repository. Argo CD lists from a cache, and leaves out the health
 * of resources, so a caller must check that what it gets is new enough and tells enough.
 */
final class ListedApplications {
    /** So many are read one by one first, so that a small wait downloads no list. */
    private static final int FEW = 2;

    /** A list cannot be limited to names, and a longer one costs more than the requests that it saves. */
    private static final int MOST_LISTED = 300;

    private static final Cache<List<Object>, Boolean> TOO_LARGE = new Cache<>(Duration.ofMinutes(30));

    private final ArgoCdConnection connection;
    private final ArgoCdClient client;
    private final Lock lock = new ReentrantLock();
    private final Map<ApiRoute, Integer> asked = new HashMap<>();
    private final Map<ApiRoute, List<ObjectNode>> lists = new HashMap<>();

    ListedApplications(ArgoCdConnection connection, ArgoCdClient client) {
        this.connection = connection;
        this.client = client;
    }

    /** Empty where it must be read by itself. */
    Optional<ApplicationState> find(ApplicationId id, String repository) {
        ApiRoute route = ApiRoute.to("applications")
                .with("projects", id.project())
                .with("repo", repository)
                .with("appNamespace", id.namespace());
        List<ObjectNode> listed = client.context()
                .deadline()
                .withLock(
                        lock,
                        "the applications were still being listed",
                        () -> asked.merge(route, 1, Integer::sum) <= FEW
                                ? List.of()
                                : lists.computeIfAbsent(route, this::list));
        return listed.stream()
                .filter(application -> Json.text(application, "/metadata/name")
                        .equals(id.subject().name()))
                .findFirst()
                .map(ApplicationState::new);
    }

    private List<ObjectNode> list(ApiRoute route) {
        List<Object> key = List.of(connection, route);
        if (TOO_LARGE.find(key).isPresent()) {
            return List.of();
        }
        try {
            List<ObjectNode> listed =
                    Json.objects(client.getOnce("list applications", route).path("items"));
            if (listed.size() > MOST_LISTED) {
                TOO_LARGE.put(key, true);
            }
            return listed;
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            // Reading each by itself meets the same error, if it is one that matters.
            return List.of();
        }
    }
}
