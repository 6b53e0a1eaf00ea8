package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.wait.FluxDiagnoser;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.Parallel;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Kustomizations and HelmReleases of one cluster.
 *
 * @param argumentName the argument that gave the names, for a refusal
 * @param targets each as KIND/NAMESPACE/NAME
 */
@Restricted(NoExternalUse.class)
public record FluxTargets(ClusterAccess cluster, String argumentName, List<String> targets) implements TargetSelection {
    public FluxTargets {
        targets = List.copyOf(targets);
        targets.forEach(text -> FluxObject.parseTarget(argumentName, text));
        if (targets.isEmpty()) {
            throw Failure.invalid(
                    argument(argumentName) + " is empty.",
                    "Name a Kustomization or a HelmRelease, as KIND/NAMESPACE/NAME.");
        }
    }

    /** Whether a text has the three parts of a Flux target's name. An Application's name has at most two. */
    public static boolean isName(String text) {
        return text.split("/", -1).length == 3;
    }

    private List<FluxObject> objects() {
        return targets.stream()
                .map(text -> FluxObject.parseTarget(argumentName, text))
                .distinct()
                .toList();
    }

    /** The Kubernetes client adds its own as it uses them. */
    @Override
    public List<String> secrets() {
        return List.of();
    }

    @Override
    public List<String> names() {
        return objects().stream()
                .map(object -> object.subject().qualifiedName())
                .toList();
    }

    @Override
    public List<PromotionTarget> find(RunContext context) {
        Kubernetes kubernetes = client(context);
        context.retry().briefly(kubernetes::version);
        return Parallel.map(
                objects(),
                object -> context.retry().<PromotionTarget>call(() -> FluxTarget.read(object, kubernetes, context)));
    }

    /** An account that may not list in all namespaces is told of no others. */
    @Override
    public Map<String, List<Subject>> otherReaders(
            List<PromotionTarget> selected, ConfigBranch branch, Set<String> files, RunContext context) {
        List<FluxTarget> own = selected.stream().map(FluxTarget.class::cast).toList();
        Set<String> repositories = Stream.concat(
                        Stream.of(branch.address().url()),
                        own.stream().map(target -> target.gitSource().url()))
                .map(GitUrl::repositoryOf)
                .collect(Collectors.toSet());
        Set<FluxObject> sources = listAll(FluxResources.SOURCES, context).stream()
                .filter(source -> repositories.contains(GitUrl.repositoryOf(Json.text(source, "/spec/url")))
                        && FollowedRef.of(source).isBranch(branch.address().branch()))
                .map(source -> FluxObject.of(FluxResources.SOURCE, source))
                .collect(Collectors.toSet());
        var readers = new HashMap<String, List<Subject>>();
        for (JsonNode other : listAll(FluxResources.KUSTOMIZATIONS, context)) {
            FluxObject name = FluxObject.of(FluxResources.KUSTOMIZATION, other);
            if (sources.contains(FluxObject.referredTo(other, "/spec/sourceRef"))
                    && own.stream().noneMatch(target -> target.applier().equals(name))) {
                SourceFiles read = SourceFiles.ofKustomization(other);
                files.stream()
                        .filter(file -> read.reads(branch.head(), file))
                        .forEach(file -> readers.computeIfAbsent(file, key -> new ArrayList<>())
                                .add(name.subject()));
            }
        }
        return readers;
    }

    private List<ObjectNode> listAll(ApiResource kind, RunContext context) {
        return context.retry()
                .call(() -> LiveCluster.ifAllowed(() -> client(context).list(kind, ""))
                        .orElse(List.of()));
    }

    @Override
    public List<Object> clients(RunContext context) {
        return FluxDiagnoser.with(cluster, context);
    }

    private Kubernetes client(RunContext context) {
        return new Kubernetes(cluster, context.deadline(), context.secrets());
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return List.of(FluxTargetWait.class);
    }
}
