package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.cluster.ClusterKind;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has Argo CD read the sources that this run adds or changes, each once. */
final class SourceCheck {
    /** Without {@code strict}, so that a large plan stays quick. */
    private static final int MOST_QUERIES = 50;

    private static final Pattern HOST = Pattern.compile("(?:\\w+://)?(?:[^/@]*@)?([^/:]*)");

    private final ServerAfterRun server;
    private final PlanningContext planning;
    private final List<Subject> changedAccess;
    private final Map<Object, Optional<Failure>> errors = new ConcurrentHashMap<>();
    private final Map<String, Boolean> refreshed = new ConcurrentHashMap<>();

    /** @param changedAccess the repositories, credential templates, certificates and clusters that this run writes */
    SourceCheck(ServerAfterRun server, List<Subject> changedAccess, PlanningContext planning) {
        this.server = server;
        this.changedAccess = changedAccess;
        this.planning = planning;
    }

    /** What the controller has found of an application whose sources stay. It takes no request. */
    Stream<String> ofConditions(PlannedApplication application) {
        boolean mayBeFixed = changedAccess.stream()
                        .anyMatch(subject -> subject.kind().equals(ClusterKind.NAME))
                || application.sources().stream().anyMatch(source -> accessChanges(Json.text(source, "/repoURL")));
        return ApplicationConditions.messages(application.live(), "ComparisonError").stream()
                .filter(error -> !ApiError.isTransientMessage(error))
                .filter(error -> !mayBeFixed || ApplicationConditions.isAboutContent(error))
                .map(error -> warning(application, 0, error));
    }

    List<String> warnings(List<PlannedApplication> applications) {
        var alike = new LinkedHashMap<Object, List<SourceQuery>>();
        for (PlannedApplication application : applications) {
            IntStream.range(0, application.sources().size())
                    .mapToObj(position -> SourceQuery.of(application, position, project(application, position)))
                    .flatMap(Optional::stream)
                    .forEach(query -> alike.computeIfAbsent(query.identity(), key -> new ArrayList<>())
                            .add(query));
        }
        List<SourceQuery> asked = alike.values().stream()
                .map(queries -> queries.get(0))
                .limit(planning.settings().has(ApplyOptions.Switch.STRICT) ? Long.MAX_VALUE : MOST_QUERIES)
                .toList();
        ask(asked);
        tellUnchecked(
                alike.size() - asked.size(),
                "a plan checks the first " + MOST_QUERIES + ", and all with " + argument("strict"));
        tellUnchecked(
                count(asked, SourceCheck::denied),
                "that needs the permissions to read the repository and to create the application");
        tellUnchecked(count(asked, error -> !denied(error) && !isAnswer(error)), "Argo CD did not answer");
        return alike.values().stream()
                .flatMap(List::stream)
                .flatMap(query -> error(query)
                        .filter(SourceCheck::isAnswer)
                        .map(error -> ((ApiError) error).serverMessage())
                        .filter(error -> isAsInTheApply(query) || ApplicationConditions.isAboutContent(error))
                        .map(error -> warning(query.application(), query.position(), error))
                        .stream())
                .toList();
    }

    /** Argo CD reads a repository only for a project that permits it, which this run may have yet to write. */
    private String project(PlannedApplication application, int position) {
        String project = application.id().project();
        return server.permitsNow(project, Json.text(application.sources().get(position), "/repoURL"))
                ? project
                : "default";
    }

    private boolean isAsInTheApply(SourceQuery query) {
        return query.project().equals(query.application().id().project()) && !accessChanges(query.repoUrl());
    }

    private boolean accessChanges(String repoUrl) {
        Matcher host = HOST.matcher(repoUrl.toLowerCase(Locale.ROOT));
        return host.lookingAt()
                && changedAccess.stream()
                        .anyMatch(subject ->
                                subject.name().toLowerCase(Locale.ROOT).contains(host.group(1)));
    }

    /** A repository that does not answer takes Argo CD many seconds, so it is not asked for each of its folders. */
    private void ask(List<SourceQuery> queries) {
        Collection<List<SourceQuery>> byRepository = queries.stream()
                .collect(Collectors.groupingBy(query -> query.ofRepository().identity()))
                .values();
        Parallel.forEach(
                byRepository.stream().filter(group -> group.size() > 1).toList(),
                group -> confirmedError(group.get(0).ofRepository())
                        .ifPresent(error -> group.forEach(query -> errors.put(query.identity(), Optional.of(error)))));
        Parallel.forEach(
                queries.stream()
                        .filter(query -> !errors.containsKey(query.identity()))
                        .toList(),
                query -> errors.put(query.identity(), confirmedError(query)));
    }

    /** This request resolves a branch from a cache, which the apply does not. So a path may have been pushed since. */
    private Optional<Failure> confirmedError(SourceQuery query) {
        Optional<Failure> error = attempt(() -> query.send(planning));
        boolean mayBeStale = error.filter(SourceCheck::isAnswer)
                .filter(answer -> ApplicationConditions.isAboutContent(((ApiError) answer).serverMessage()))
                .isPresent();
        return mayBeStale
                        && refreshed.computeIfAbsent(query.repoUrl(), url -> new BranchCache(query, planning).refresh())
                ? attempt(() -> query.send(planning))
                : error;
    }

    /** Whatever keeps a check from being made, short of the run's own end, must not fail the plan. */
    static Optional<Failure> attempt(Runnable request) {
        try {
            request.run();
            return Optional.empty();
        } catch (Deadline.TimedOut | Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            return Optional.of(e);
        }
    }

    private Optional<Failure> error(SourceQuery query) {
        return errors.getOrDefault(query.identity(), Optional.empty());
    }

    private static boolean denied(Failure error) {
        return error instanceof ApiError api && api.denied();
    }

    /** Whether it is Argo CD's judgement of the source. */
    private static boolean isAnswer(Failure error) {
        return error instanceof ApiError api
                && api.fromArgoCd()
                && !api.denied()
                && !api.unauthenticated()
                && !api.isTransient()
                && !ApiError.isTransientMessage(api.serverMessage());
    }

    private long count(List<SourceQuery> queries, Predicate<Failure> which) {
        return queries.stream()
                .filter(query -> error(query).filter(which).isPresent())
                .count();
    }

    private void tellUnchecked(long count, String why) {
        if (count > 0) {
            planning.context()
                    .log()
                    .event(count + (count == 1 ? " source was" : " sources were") + " not checked: " + why + ".");
        }
    }

    /** Helm's errors quote its parameters. */
    private String warning(PlannedApplication application, int position, String error) {
        Secrets secrets = planning.context().secrets();
        ApplicationFinder.learnSecrets(application.live(), application.live(), secrets);
        Stream.of(application.live().path("spec"), application.spec())
                .forEach(spec -> Redaction.of(spec, secrets, Set.of()));
        return application.about(
                application.sourcePointer(position),
                "Argo CD cannot render its source: " + error.replaceFirst("\\.?$", ".")
                        + " Correct the source, or push what it needs.");
    }
}
