package io.jenkins.plugins.gitopsapply.review.render;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.preview.CopyRenderer;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.TouchedApplications;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reviews the applications and sets that a request touches, then the children that those would add, change or delete. */
@Restricted(NoExternalUse.class)
public final class Reviewer {
    /** Ends a cycle of parents that keep changing each other. */
    private static final int MOST_REVIEWS = 10;

    private final ReviewContext review;
    private final Map<Subject, Finding> findings = new HashMap<>();
    /** By the child, then by its parent. */
    private final Map<Subject, Map<Subject, ChildChange>> declared = new HashMap<>();

    /** Those that the changed files reach, whatever their parents do. */
    private final Set<Subject> roots = new LinkedHashSet<>();

    private final Map<Subject, Integer> timesReviewed = new HashMap<>();

    private Reviewer(ReviewContext review) {
        this.review = review;
    }

    /** @param selector picks the applications to start from; their children are reviewed whatever their labels */
    public static Findings review(
            ArgoCdClient client,
            ComparedCommits commits,
            LabelSelector selector,
            IgnoredPaths ignored,
            boolean byCopy) {
        ServerInfo server = client.connect();
        var live = new HashMap<Subject, JsonNode>();
        Map.of(ArgoCdCrds.APPLICATION, "applications", ArgoCdCrds.APPLICATION_SET, "applicationsets")
                .forEach((kind, route) -> Json.items(
                                client.get("list " + route, ApiRoute.to(route)).path("items"))
                        .filter(object -> !Metadata.terminating(object))
                        .forEach(object -> live.put(
                                ReviewContext.subject(
                                        kind,
                                        Json.text(object, "/metadata/name"),
                                        Json.text(object, "/metadata/namespace"),
                                        server),
                                object)));
        try (var copies = new CopyRenderer(client)) {
            if (byCopy) {
                copies.includeExpired();
            }
            return new Reviewer(new ReviewContext(
                            client,
                            server,
                            commits,
                            new TouchedApplications(commits),
                            live,
                            ignored,
                            byCopy ? Optional.of(copies) : Optional.empty()))
                    .run(selector);
        }
    }

    private Findings run(LabelSelector selector) {
        List<Subject> selected = subjects(ArgoCdCrds.APPLICATION)
                .filter(subject -> selector.matches(review.find(subject)))
                .toList();
        List<Subject> readers = selected.stream()
                .filter(subject -> review.commits().isReadBy(review.find(subject)))
                .toList();
        List<Subject> touched = readers.stream()
                .filter(subject -> review.touched().includes(review.find(subject)))
                .toList();
        Set<Subject> owners =
                selected.stream().flatMap(subject -> ownerOf(subject).stream()).collect(Collectors.toSet());
        Stream<Subject> sets = subjects(ArgoCdCrds.APPLICATION_SET)
                .filter(set -> owners.contains(set)
                        || selector.matches(review.find(set))
                        || selector.matches(review.find(set).at("/spec/template")))
                .filter(set -> SetReview.isTouched(review.find(set), review.commits()));
        review.client()
                .context()
                .log()
                .status("Rendering " + touched.size() + " of the " + readers.size() + " applications that read "
                        + review.commits().branch() + ".");

        Stream.concat(touched.stream(), sets).forEach(roots::add);
        List<Subject> pending = List.copyOf(roots);
        while (!pending.isEmpty()) {
            pending = record(Parallel.map(pending, this::reviewOne));
        }
        long untouched = readers.stream()
                .map(findings::get)
                .filter(finding -> finding == null || finding.effect() == Finding.Effect.UNCHANGED)
                .count();
        return new Findings(
                review.server(),
                findings.values().stream()
                        .filter(finding -> finding.effect() != Finding.Effect.UNCHANGED
                                || !finding.remarks().isEmpty())
                        .sorted(Comparator.comparing(Finding::effect)
                                .thenComparing(finding -> finding.subject().toString()))
                        .toList(),
                (int) untouched,
                warnings(selected, readers, touched));
    }

    private Stream<Subject> subjects(String kind) {
        return review.live().keySet().stream()
                .filter(subject -> subject.kind().equals(kind))
                .sorted(Comparator.comparing(Subject::toString));
    }

    private Optional<Subject> ownerOf(Subject application) {
        return ApplicationSetState.parentOf(review.find(application))
                .map(name -> new Subject(ArgoCdCrds.APPLICATION_SET, name, application.namespace()));
    }

    private Finding reviewOne(Subject subject) {
        var finding = new Finding(subject, review.find(subject));
        List<ChildChange> parents =
                List.copyOf(declared.getOrDefault(subject, Map.of()).values());
        if (parents.isEmpty() && !roots.contains(subject)) {
            return finding;
        }
        finding.declaredBy(parents);
        Optional<ChildChange> change = parents.stream().reduce(ChildChange::and);
        if (Findings.isApplication(finding)) {
            new ApplicationReview(finding, review).run(change);
        } else {
            new SetReview(finding, review).run(change);
        }
        return finding;
    }

    /** Returns the children that must be reviewed, or reviewed again because a parent now does something else to them. */
    private List<Subject> record(List<Finding> latest) {
        var next = new LinkedHashSet<Subject>();
        for (Finding finding : latest) {
            findings.put(finding.subject(), finding);
            Set<Subject> named =
                    finding.children().stream().map(ChildChange::subject).collect(Collectors.toSet());
            declared.forEach((child, parents) -> {
                if (!named.contains(child) && parents.remove(finding.subject()) != null) {
                    next.add(child);
                }
            });
            for (ChildChange child : finding.children()) {
                ChildChange earlier = declared.computeIfAbsent(child.subject(), any -> new LinkedHashMap<>())
                        .put(child.parent(), child);
                if (!child.equals(earlier)) {
                    next.add(child.subject());
                }
            }
        }
        return next.stream()
                .filter(child -> timesReviewed.merge(child, 1, Integer::sum) <= MOST_REVIEWS)
                .toList();
    }

    private List<Remark> warnings(List<Subject> selected, List<Subject> readers, List<Subject> touched) {
        var warnings = new ArrayList<Remark>();
        if (readers.isEmpty()) {
            warnings.add(Remark.of(
                    "No application that this account can see reads the branch %s of this repository.",
                    review.commits().branch()));
        }
        List<String> behind = touched.stream()
                .filter(subject -> requireNonNull(findings.get(subject)).effect() == Finding.Effect.UNCHANGED
                        && review.touched().isBehindFor(review.find(subject)))
                .map(Subject::qualifiedName)
                .toList();
        if (!behind.isEmpty()) {
            warnings.add(Remark.of(
                    "These render as before, but may read both the changed files and newer commits of %s: %s. Update the pull request's branch to be sure.",
                    review.commits().branch(), behind));
        }
        List<String> elsewhere = selected.stream()
                .filter(subject -> ComparedCommits.sources(review.find(subject)).stream()
                        .anyMatch(review.commits()::isBaseOnOtherHost))
                .map(Subject::qualifiedName)
                .toList();
        if (!elsewhere.isEmpty()) {
            warnings.add(Remark.of(
                    "Not evaluated, since they read a repository with this path on another host: %s.", elsewhere));
        }
        List<String> hidden = readers.stream()
                .flatMap(subject -> ownerOf(subject).stream())
                .distinct()
                .filter(set -> review.find(set).isMissingNode())
                .map(Subject::qualifiedName)
                .toList();
        if (!hidden.isEmpty()) {
            warnings.add(Remark.of(
                    "This account may not get these ApplicationSets, so what they would add or delete is not evaluated: %s.",
                    hidden));
        }
        return warnings;
    }
}
