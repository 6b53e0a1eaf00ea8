package io.jenkins.plugins.gitopsapply.promote.argocd;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis.ApplicationDiagnoser;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.TargetSelection;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Applications of one Argo CD.
 *
 * @param sourceName which of several sources is edited, where that is not clear
 */
@Restricted(NoExternalUse.class)
public record ArgoCdTargets(
        ArgoCdConnection connection,
        ApplicationSelection selection,
        @Nullable String sourceName) implements TargetSelection {
    /** All that is needed to tell what an application reads. Most of a list's size is in the statuses. */
    private static final String SPECS_ONLY = "items.metadata.name,items.metadata.namespace,items.spec";

    @Override
    public List<String> secrets() {
        return connection.secrets();
    }

    @Override
    public List<String> names() {
        return selection.selector() == null ? selection.names() : List.of(selection.selector());
    }

    @Override
    public List<PromotionTarget> find(RunContext context) {
        var client = new ArgoCdClient(connection, context);
        return find(client, client.connect());
    }

    @Override
    public List<PromotionTarget> findBeside(TargetSelection other, PromotionTarget found, RunContext context) {
        return other instanceof ArgoCdTargets applications && applications.connection.equals(connection)
                ? find(reader(found).client(), reader(found).server())
                : find(context);
    }

    private List<PromotionTarget> find(ArgoCdClient client, ServerInfo server) {
        return selection.find(client, server).stream()
                .<PromotionTarget>map(live ->
                        new ApplicationTarget(live, SourceFiles.ofApplication(live, sourceName), server, client))
                .toList();
    }

    @Override
    public Map<String, List<Subject>> otherReaders(
            List<PromotionTarget> targets, ConfigBranch branch, Set<String> files, RunContext context) {
        ApplicationTarget first = reader(targets.get(0));
        Set<Subject> selected =
                targets.stream().map(target -> reader(target).subject()).collect(Collectors.toSet());
        Set<String> repositories = Stream.of(
                        branch.address().url(), first.gitSource().url())
                .map(GitUrl::repositoryOf)
                .collect(Collectors.toSet());
        List<String> revisions = List.of(
                branch.address().branch(), "refs/heads/" + branch.address().branch(), "HEAD", "");
        Predicate<JsonNode> isHere = source -> repositories.contains(GitUrl.repositoryOf(Json.text(source, "/repoURL")))
                && revisions.contains(Json.text(source, "/targetRevision"));
        JsonNode listed = first.client()
                .get("list applications", ApiRoute.to("applications").with("fields", SPECS_ONLY));
        List<JsonNode> others = Json.items(listed.path("items"))
                .filter(application -> !selected.contains(ApplicationFinder.subject(application, first.server()))
                        && ApplicationTarget.readSources(application).stream().anyMatch(isHere))
                .toList();
        Snapshot head = branch.head();
        head.prefetch(others.stream()
                .flatMap(application -> ApplicationTarget.readSources(application).stream())
                .flatMap(source -> Stream.of("kustomization.yaml", "Chart.yaml")
                        .map(name -> Json.text(source, "/path").replaceAll("^\\./|^\\.$|/+$", "") + "/" + name))
                .map(path -> path.replaceFirst("^/", ""))
                .toList());
        var readers = new HashMap<String, List<Subject>>();
        for (JsonNode application : others) {
            SourceFiles read = SourceFiles.ofApplication(application, null);
            files.stream()
                    .filter(file -> read.reads(head, file, isHere))
                    .forEach(file -> readers.computeIfAbsent(file, key -> new ArrayList<>())
                            .add(ApplicationFinder.subject(application, first.server())));
        }
        return readers;
    }

    @Override
    public List<Object> clients(RunContext context) {
        return ApplicationDiagnoser.with(new ArgoCdClient(connection, context));
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(ApplicationWait.class, DeclaredChildWait.class, DeployWait.class);
    }

    private static ApplicationTarget reader(PromotionTarget target) {
        return target instanceof DeclaredChild child ? child.parent() : (ApplicationTarget) target;
    }
}
