package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Gathers, while the kinds plan, the Applications and projects as this run would leave them. */
@Restricted(NoExternalUse.class)
public final class PlannedObjects {
    private final Queue<PlannedApplication> applications = new ConcurrentLinkedQueue<>();
    private final Map<String, ChangedProject> projects = new ConcurrentSkipListMap<>();

    public void add(PlannedApplication application) {
        applications.add(application);
    }

    /** @param live a missing node for one that is to be created */
    public void addChangedProject(Document document, JsonNode live, JsonNode project) {
        projects.put(document.name(), new ChangedProject(document, live, project));
    }

    /** By name. */
    public List<PlannedApplication> applications() {
        return applications.stream()
                .sorted(Comparator.comparing(each -> each.id().subject().qualifiedName()))
                .toList();
    }

    Map<String, ChangedProject> projects() {
        return projects;
    }

    record ChangedProject(Document document, JsonNode live, JsonNode project) {}
}
