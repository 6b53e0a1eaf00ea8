package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.PromoteOptions;
import io.jenkins.plugins.gitopsapply.promote.PromotionTarget;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A Kustomization or a HelmRelease, as it was when the plan was made.
 *
 * @param kustomization the object itself, or the one that applies the release; missing if there is none
 * @param repository that Kustomization's source; missing if there is none
 */
record FluxTarget(
        FluxObject name,
        JsonNode live,
        JsonNode kustomization,
        JsonNode repository,
        EarlierImages earlierImages,
        Kubernetes kubernetes,
        RunContext context)
        implements PromotionTarget {

    /** It refuses only an object that does not exist, since one that cannot be promoted to can still be promoted from. */
    static FluxTarget read(FluxObject name, Kubernetes kubernetes, RunContext context) {
        JsonNode live = name.read(kubernetes);
        if (live.isMissingNode()) {
            throw new Failure(
                    name + " does not exist in the cluster at " + kubernetes.server() + ".",
                    "Check the namespace and the name with: kubectl get "
                            + name.resource().plural() + " --all-namespaces");
        }
        JsonNode kustomization = name.hasKind(FluxObject.HELM_RELEASE)
                ? FluxObject.ownerOf(live).map(owner -> owner.read(kubernetes)).orElse(MissingNode.getInstance())
                : live;
        FluxObject source = FluxObject.referredTo(kustomization, "/spec/sourceRef");
        JsonNode repository =
                source.hasKind(FluxResources.SOURCE) ? source.read(kubernetes) : MissingNode.getInstance();
        return new FluxTarget(name, live, kustomization, repository, EarlierImages.NONE, kubernetes, context);
    }

    @Override
    public Subject subject() {
        return name.subject();
    }

    private boolean isRelease() {
        return name.hasKind(FluxObject.HELM_RELEASE);
    }

    /** The Kustomization that applies the commit. */
    FluxObject applier() {
        if (kustomization.isMissingNode()) {
            throw Failure.invalid(
                    name + " is not applied by a Flux Kustomization, so its manifest cannot be found in Git.",
                    "Keep its manifest in Git, or pass " + argument("url") + " and " + argument("path")
                            + " to edit a folder.");
        }
        return FluxObject.of(FluxResources.KUSTOMIZATION, kustomization);
    }

    private FluxObject sourceName() {
        return FluxObject.referredTo(kustomization, "/spec/sourceRef");
    }

    @Override
    public SourceFiles files() {
        return isRelease()
                ? SourceFiles.ofHelmRelease(live, kustomization, hasChartInRepository())
                : SourceFiles.ofKustomization(live);
    }

    private boolean hasChartInRepository() {
        return isRelease()
                && FluxObject.referredTo(live, "/spec/chart/spec/sourceRef").equals(sourceName());
    }

    @Override
    public Optional<GitSource> source() {
        return Optional.of(gitSource());
    }

    GitSource gitSource() {
        String reads = name + (applier().equals(name) ? "" : " is applied by " + applier() + ", which") + " reads "
                + sourceName();
        if (!sourceName().hasKind(FluxResources.SOURCE)) {
            throw Failure.invalid(
                    reads + ", which is not a Git repository, so a push would deploy nothing.",
                    "Pass " + argument("url") + " and " + argument("path")
                            + " to edit the repository that the artifact is built from.");
        }
        if (repository.isMissingNode()) {
            throw new Failure(reads + ", which does not exist.", "Create it, or correct spec.sourceRef.");
        }
        FollowedRef ref = FollowedRef.of(repository);
        if (!ref.followsABranch()) {
            throw Failure.invalid(
                    reads + ", whose " + ref.path() + " is \"" + ref.value() + "\", so a push would deploy nothing.",
                    "Make it follow a branch: remove " + ref.path() + ", and set spec.ref.branch.");
        }
        return new GitSource(Json.text(repository, "/spec/url"), ref.value(), ref.path() + " of " + sourceName());
    }

    @Override
    public ReleasedImages releasedImages() {
        String remedy =
                "Nothing was pushed. Only what is Ready and healthy is promoted. See: " + name.describeCommand();
        String from = argument("from") + " names " + name;
        if (Workloads.areElsewhere(live)) {
            throw Failure.invalid(
                    from + ", which deploys to another cluster, so its images cannot be read.",
                    "Pass " + argument("image") + ".");
        }
        JsonNode settled = afterReconciliation();
        if (!FluxStatus.isReady(settled)) {
            throw new Failure(
                    from + ", which is not Ready.",
                    FluxStatus.message(settled).lines().toList(),
                    remedy);
        }
        Workloads workloads = context.retry().call(() -> Workloads.read(name, settled, kubernetes));
        if (!workloads.problems().isEmpty()) {
            throw new Failure(
                    from + ", whose workloads are not healthy.",
                    Stream.concat(
                                    Stream.of(workloads.problems().get(0).toString()),
                                    workloads.details(kubernetes).stream())
                            .toList(),
                    remedy);
        }
        return new WorkloadImages(workloads).released(settled);
    }

    /** A missing permission is left for the plan to name. */
    @Override
    public PromotionTarget withEarlierImages() {
        EarlierImages now = LiveCluster.ifAllowed(
                        () -> context.retry().call(() -> Workloads.read(name, live, kubernetes)))
                .map(WorkloadImages::new)
                .map(images -> new EarlierImages(images.running(), images.pinned()))
                .orElse(EarlierImages.NONE);
        return new FluxTarget(name, live, kustomization, repository, now, kubernetes, context);
    }

    /** A Kustomization's Ready is Unknown for a moment at each interval. */
    private JsonNode afterReconciliation() {
        Deadline patience = Deadline.after(context.deadline().atMost(Duration.ofSeconds(30)));
        JsonNode current = live;
        while (Json.text(Conditions.named(current, "Ready"), "/status").equals("Unknown") && !patience.expired()) {
            patience.sleep(Duration.ofMillis(250));
            current = context.retry().call(() -> name.read(kubernetes));
        }
        return current;
    }

    @Override
    public void checkEdits(Set<String> files) {
        JsonNode chart = live.at("/spec/chart/spec");
        String folder = Json.text(chart, "/chart").replaceAll("^(\\./|/)+|^\\.$|/+$", "");
        String prefix = folder.isEmpty() ? "" : folder + "/";
        boolean byVersion = hasChartInRepository()
                && !Json.text(chart, "/reconcileStrategy").equals("Revision");
        // A chart at the root surrounds the release's own manifest, which is deployed without it.
        Predicate<String> inChart = file -> (!prefix.isEmpty() && file.startsWith(prefix))
                || Json.strings(chart.path("valuesFiles")).stream()
                        .anyMatch(values -> values.replaceFirst("^\\./", "").equals(file));
        if (byVersion && !files.contains(prefix + "Chart.yaml")) {
            files.stream().filter(inChart).findFirst().ifPresent(file -> {
                throw Failure.invalid(
                        name + " would not get the edit of " + file
                                + ": Flux builds its chart again only for a new version.",
                        "Raise the version in " + prefix
                                + "Chart.yaml too, or set spec.chart.spec.reconcileStrategy to Revision.");
            });
        }
    }

    @Override
    public TargetPlan plan(String head, boolean edited, PromoteOptions options, Problems problems) {
        return new TargetPlan(
                change(head, edited, options, problems),
                change -> Optional.of(FluxTargetWait.start(
                        name, applier(), sourceName(), change, earlierImages.pinned(), Soak.of(options.healthyFor()))));
    }

    private Change change(String head, boolean edited, PromoteOptions options, Problems problems) {
        var chain = new LinkedHashMap<FluxObject, JsonNode>();
        chain.put(sourceName(), repository);
        chain.put(applier(), kustomization);
        chain.put(name, live);
        chain.forEach((object, read) -> {
            if (FluxStatus.isSuspended(read)) {
                problems.add(
                        object + " is suspended, so the commit would not be deployed. Resume it with `flux resume`.");
            }
        });
        Change change = Change.of(subject(), Change.Action.NONE, Comparison.SAME);
        if (!options.waits()) {
            return change;
        }
        if (context.options().action().writes()) {
            checkPermissions(chain.keySet(), problems);
        }
        boolean current = !edited
                && !FluxStatus.hasFailed(live)
                && FluxStatus.commit(Json.text(kustomization, "/status/lastAppliedRevision"))
                        .equals(head);
        var notes = new ArrayList<String>();
        notes.add("Where needed, the run asks Flux to reconcile "
                + chain.keySet().stream().map(FluxObject::toString).collect(Collectors.joining(", then "))
                + (isRelease() ? "" : ReleaseChecks.PLAN_NOTE) + ".");
        if (Workloads.areElsewhere(live)) {
            notes.add(
                    "It deploys to another cluster, so only Flux's own health checks count, and its images are not checked.");
        }
        return change.withAction(current ? Change.Action.NONE : Change.Action.SYNC)
                .withNotes(notes);
    }

    /** Nothing is pushed whose deploy could not be followed. */
    private void checkPermissions(Set<FluxObject> requested, Problems problems) {
        Stream<KubernetesPermission> releases = isRelease()
                ? Stream.of(KubernetesPermission.on("get", FluxObject.chartOf(live)))
                : context.retry().call(() -> ReleaseChecks.permissions(live, kubernetes));
        List<KubernetesPermission> needed = Stream.of(
                        requested.stream().map(object -> KubernetesPermission.on("patch", object)),
                        releases,
                        KubernetesPermission.toReadWorkloads(name, live))
                .flatMap(each -> each)
                .toList();
        KubernetesPermission.missing(needed, kubernetes, context)
                .forEach(each -> problems.add("To wait for " + name + ", the Kubernetes account must be allowed to "
                        + each + ". Grant that, or turn " + argument("wait") + " off."));
    }
}
