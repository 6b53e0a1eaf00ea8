package io.jenkins.plugins.gitopsapply.promote.argocd;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Hydration;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import java.util.List;
import java.util.stream.IntStream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The repository and branch that got the commit, as an Application spells them. Several of its sources may have them. */
@Restricted(NoExternalUse.class)
public record FollowedSource(String repoUrl, String targetRevision) {
    /** Those of an application's sources that people commit to. */
    public static List<FollowedSource> allInGit(JsonNode application) {
        return ApplicationTarget.readSources(application).stream()
                .filter(source ->
                        !source.has("chart") && !Json.text(source, "/repoURL").startsWith("oci://"))
                .map(source -> new FollowedSource(Json.text(source, "/repoURL"), Json.text(source, "/targetRevision")))
                .distinct()
                .toList();
    }

    /** The branch's commit that an entry of an application's history deployed; empty if it had another source. */
    public String revisionInHistory(JsonNode entry) {
        List<String> revisions = ApplicationState.revisions(entry);
        return positionsIn(Json.object().set("spec", entry)).stream()
                .filter(i -> i < revisions.size())
                .map(revisions::get)
                .findFirst()
                .orElse("");
    }

    @Override
    public String toString() {
        return (targetRevision.isEmpty() ? "HEAD" : targetRevision) + " of " + repoUrl;
    }

    /** Counted from zero. None means that the application no longer follows the branch. */
    List<Integer> positionsIn(JsonNode application) {
        List<JsonNode> sources = ApplicationTarget.readSources(application);
        return IntStream.range(0, sources.size())
                .filter(i -> GitUrl.repositoryOf(Json.text(sources.get(i), "/repoURL"))
                                .equals(GitUrl.repositoryOf(repoUrl))
                        && Json.text(sources.get(i), "/targetRevision").equals(targetRevision))
                .boxed()
                .toList();
    }

    /** The branch's commit that the controller last compared against; empty if there is none. */
    String revisionIn(ApplicationState state) {
        return revisionOf(state.revisions(), state);
    }

    /** The branch's commit among these revisions of all sources. A hydrated commit is known only if it is the latest. */
    public String revisionOf(List<String> revisions, ApplicationState state) {
        JsonNode application = state.application();
        if (Hydration.isUsedBy(application)) {
            JsonNode hydrated = application.at("/status/sourceHydrator/lastSuccessfulOperation");
            boolean comparedSince = revisions.equals(state.revisions())
                    && Json.text(application, "/status/reconciledAt").compareTo(Json.text(hydrated, "/finishedAt")) > 0;
            return comparedSince || revisions.equals(List.of(Json.text(hydrated, "/hydratedSHA")))
                    ? Json.text(hydrated, "/drySHA")
                    : "";
        }
        return positionsIn(application).stream()
                .filter(i -> i < revisions.size())
                .map(revisions::get)
                .findFirst()
                .orElse("");
    }
}
