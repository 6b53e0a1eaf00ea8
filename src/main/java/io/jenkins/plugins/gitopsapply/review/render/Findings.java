package io.jenkins.plugins.gitopsapply.review.render;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a request would do in one Argo CD.
 *
 * @param all the most important first, and without the applications that there is nothing to say about
 * @param untouched how many applications read the base branch, and render as before
 * @param warnings about what this account or this URL cannot show
 */
@Restricted(NoExternalUse.class)
public record Findings(ServerInfo server, List<Finding> all, int untouched, List<Remark> warnings) {
    public Findings {
        all = List.copyOf(all);
        warnings = List.copyOf(warnings);
    }

    public List<String> names(Predicate<Finding> which) {
        return all.stream()
                .filter(which)
                .map(finding -> finding.subject().qualifiedName())
                .toList();
    }

    /** Its page in Argo CD, if it is an Application that exists. */
    public Optional<String> page(Finding finding) {
        return Optional.of(finding.live())
                .filter(live -> live.isObject() && isApplication(finding))
                .map(live -> ApplicationFinder.id(live, server).page(server.pages()));
    }

    public static boolean isApplication(Finding finding) {
        return finding.subject().kind().equals(ArgoCdCrds.APPLICATION);
    }

    /** Such as "1 application deleted, 2 changed". A set counts only where its applications do not tell all. */
    public String summary() {
        Map<Finding.Effect, Long> counts = all.stream()
                .filter(finding -> finding.effect() != Finding.Effect.UNCHANGED && isApplication(finding))
                .collect(Collectors.groupingBy(Finding::effect, TreeMap::new, Collectors.counting()));
        var parts = new ArrayList<String>();
        counts.forEach((effect, count) -> parts.add(
                count + (!parts.isEmpty() ? " " : count == 1 ? " application " : " applications ") + effect.words()));
        for (Finding.Effect effect : List.of(Finding.Effect.FAILED, Finding.Effect.NOT_EVALUATED)) {
            int sets = names(finding -> !isApplication(finding)
                            && (effect == Finding.Effect.FAILED
                                    ? finding.error().isPresent()
                                    : !finding.isEvaluated()))
                    .size();
            if (sets > 0) {
                parts.add(sets + (sets == 1 ? " ApplicationSet " : " ApplicationSets ") + effect.words());
            }
        }
        return parts.isEmpty() ? "no application changes" : String.join(", ", parts);
    }

    /** Fails the review, if a render has failed. */
    public Optional<Failure> failure() {
        List<String> errors = all.stream()
                .flatMap(finding -> finding.error().map(message -> finding.subject() + ": " + message).stream())
                .toList();
        return errors.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Failure("Argo CD cannot render this change.", errors, "Fix the files, and push again."));
    }
}
