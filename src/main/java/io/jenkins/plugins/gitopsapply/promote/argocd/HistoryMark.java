package io.jenkins.plugins.gitopsapply.promote.argocd;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import java.util.function.Predicate;

/**
 * A point in an Application's history, from which a promotion tells whether its change was deployed and then taken back.
 *
 * @param entry the id of the newest entry at that time
 * @param arrived whether the change was live or being synced then, of which the history may have no entry
 */
record HistoryMark(long entry, boolean arrived) {
    static final HistoryMark START = new HistoryMark(-1, false);

    static HistoryMark of(JsonNode application, boolean arrived) {
        return new HistoryMark(
                new ApplicationState(application).newestEntry().path("id").asLong(-1), arrived);
    }

    /** Whether a sync has succeeded since. */
    boolean isPassedIn(JsonNode application) {
        return of(application, arrived).entry != entry;
    }

    /** For an application whose newest entry lacks the change. */
    boolean showsRollback(JsonNode application, Predicate<JsonNode> hasChange) {
        return isPassedIn(application)
                && (arrived
                        || Json.items(application.at("/status/history"))
                                .filter(each -> each.path("id").asLong() >= entry)
                                .anyMatch(hasChange));
    }
}
