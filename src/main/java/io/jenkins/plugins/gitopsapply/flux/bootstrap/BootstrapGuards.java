package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.LiveCluster;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.flux.render.FluxVersion;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.KubernetesError;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The reasons to refuse a run. All are collected while planning, so that none is first found after a push. */
@Restricted(NoExternalUse.class)
public final class BootstrapGuards {
    private static final int MAX_SHOWN = 10;

    private final boolean adopt;
    private final Queue<Explanation> refusals = new ConcurrentLinkedQueue<>();
    private @Nullable Boolean clusterAdmin;

    BootstrapGuards(boolean adopt) {
        this.adopt = adopt;
    }

    void refuse(String cause, String remedy) {
        refuse(new Explanation(cause, List.of(), remedy));
    }

    void refuse(Explanation refusal) {
        refusals.add(refusal);
    }

    /** The first few, for a sentence. The plan lists them all. */
    static String firstFew(List<Subject> subjects) {
        return ShortList.inSentence(subjects, MAX_SHOWN, Subject::toString);
    }

    /** Runs a check, and records the server's rejection as a refusal. */
    <T> Optional<T> attempt(Supplier<T> check) {
        try {
            return Optional.of(check.get());
        } catch (KubernetesError e) {
            refusals.add(e.explanation());
            return Optional.empty();
        }
    }

    void requirePermission(LiveCluster live, String verb, ApiResource resource, Subject subject) {
        if (!isClusterAdmin(live) && !live.call(client -> client.allows(verb, resource, subject.name()))) {
            refuse(new Explanation(
                    "This account has no permission to " + verb + " " + subject + ".",
                    List.of(),
                    "Use an account with the cluster-admin role, as Flux requires.",
                    ErrorCode.ACCESS_DENIED));
        }
    }

    /** For a cluster's administrator, one request replaces dozens. */
    private synchronized boolean isClusterAdmin(LiveCluster live) {
        if (clusterAdmin == null) {
            clusterAdmin = live.call(client -> client.allows("*", ApiResource.of("*/*", "*"), ""));
        }
        return clusterAdmin;
    }

    public void requireNotTerminating(Subject subject, JsonNode live) {
        if (Metadata.terminating(live)) {
            refuse(
                    subject + " is being deleted.",
                    "Wait until it is gone. If Flux's finalizers block the deletion, a destroy removes them.");
        }
    }

    /** Returns whether another tool installed the object. */
    public boolean checkOwner(Subject subject, JsonNode live) {
        String owner = FluxLabels.of(live, FluxLabels.MANAGED_BY);
        if (!List.of(FluxResources.DEFINITION, FluxResources.DEPLOYMENT).contains(subject.kind())
                || owner.isEmpty()
                || owner.equals("flux")) {
            return false;
        }
        if (owner.equals("flux-operator")) {
            refuse(
                    "Flux Operator manages the Flux in this cluster, and would undo any change.",
                    "Change its FluxInstance instead.");
        } else if (!adopt) {
            refuse(
                    owner + " manages the Flux in this cluster.",
                    "Change it there, or set " + argument("adopt") + " to take it over.");
        }
        return true;
    }

    /** The server checks this too, but its message only names a status field. */
    public boolean keepsStoredVersions(Subject subject, JsonNode live, JsonNode wanted) {
        var dropped = new ArrayList<>(Json.strings(live.at("/status/storedVersions")));
        wanted.at("/spec/versions").forEach(version -> dropped.remove(Json.text(version, "/name")));
        if (!dropped.isEmpty()) {
            refuse(
                    subject + " has objects stored as " + String.join(", ", dropped)
                            + ", which this version of Flux no longer has.",
                    "Run `flux migrate` on the cluster and the repository first.");
        }
        return dropped.isEmpty();
    }

    /** Pointing a running Flux elsewhere makes it delete whatever is missing from the new source. */
    BootstrapPhase requireSameSource(List<SyncSource> live, SyncSource wanted, Supplier<List<SyncSource>> reread) {
        if (adopt) {
            return BootstrapPhase.NOTHING;
        }
        otherSources(live, wanted).forEach(this::refuse);
        return BootstrapPhase.before(
                BootstrapPhase.Stage.FIRST,
                () -> otherSources(reread.get(), wanted).findFirst().ifPresent(refusal -> {
                    throw new Failure(refusal);
                }));
    }

    private static Stream<Explanation> otherSources(List<SyncSource> live, SyncSource wanted) {
        return live.stream()
                .flatMap(source -> source.differences(wanted).stream())
                .map(difference -> new Explanation(
                        "The Flux in this cluster syncs " + difference + ".",
                        List.of(),
                        "Check " + argument("url") + ", " + argument("branch") + ", " + argument("path")
                                + " and the kubeconfig. To change the source, set " + argument("adopt")
                                + ". Flux then deletes everything that is missing from the new source."));
    }

    /** The Flux that does sync those files would delete itself, and then all that it has deployed. */
    void refuseFilesOfAnotherCluster(String namespace, String folder) {
        if (!adopt) {
            refuse(
                    "This cluster has no Flux in the namespace " + namespace + ", so " + folder
                            + " may belong to another cluster.",
                    "Check the kubeconfig. Set " + argument("keepGitFiles") + " to keep the files, or "
                            + argument("adopt") + " if no Flux syncs them any more.");
        }
    }

    /** Each of the two would apply both folders, which declare the same definitions, and neither could build. */
    void requireNoSecondFlux(List<SyncSource> live, SyncSource wanted) {
        if (!adopt) {
            live.stream()
                    .filter(other ->
                            !other.url().isEmpty() && other.differences(wanted).isEmpty())
                    .findFirst()
                    .ifPresent(other -> refuse(
                            "The Flux in the namespace " + other.namespace() + " already syncs ./"
                                    + wanted.path().orElse("") + " of this repository.",
                            "Set " + argument("namespace")
                                    + " to that one, or destroy that Flux first. To install a second Flux anyway, set "
                                    + argument("adopt") + "."));
        }
    }

    /** Leaving the version out must not undo an upgrade. */
    void requireNoDowngrade(JsonNode namespace, FluxVersion version) {
        FluxVersion.parse(FluxLabels.of(namespace, FluxLabels.VERSION))
                .filter(running -> running.compareTo(version) > 0)
                .ifPresent(running -> refuse(
                        "The cluster runs Flux " + running + ". Without " + argument("version")
                                + ", it would be downgraded to " + version + ".",
                        "Set " + argument("version") + "."));
    }

    Optional<Failure> refusal() {
        List<Explanation> all = refusals.stream().distinct().toList();
        List<String> others =
                ShortList.asLines(all.stream().skip(1).toList(), MAX_SHOWN, other -> "Also: " + other.cause());
        return all.stream()
                .findFirst()
                .map(first -> new Failure(new Explanation(
                                first.cause(), first.details(), "Nothing was written. " + first.remedy(), first.code())
                        .withDetails(others)));
    }

    /** Checks again, at the time of a write, what the plan has checked. */
    public <T> T recheck(Function<BootstrapGuards, T> check) {
        var again = new BootstrapGuards(adopt);
        T result = check.apply(again);
        again.refusals.stream().findFirst().ifPresent(refusal -> {
            throw new Failure(refusal);
        });
        return result;
    }

    public static Failure changedSincePlan(Subject subject, String what, List<String> details) {
        return new Failure(
                subject + " was " + what + " after the plan was made, so this run did not write to it.",
                details,
                "Run again to make a new plan.");
    }
}
