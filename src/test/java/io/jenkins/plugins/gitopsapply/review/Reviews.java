package io.jenkins.plugins.gitopsapply.review;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the tests of reviews against the real servers share. */
final class Reviews {
    static final String BUILD = "https://jenkins.example.com/job/config/job/PR-1/7/";

    private Reviews() {}

    static RunResult review(
            ReviewedRevision revision, String account, boolean allowForks, boolean byCopy, RunAction action) {
        GitLogin usual = PromotionRun.login(Lab.setting("GITEA"));
        var login = new GitLogin(
                usual.prefix(),
                new HostSettings(GitHostKind.GITEA, null, null, allowForks),
                usual.credential(),
                usual.trust(),
                null,
                usual.author(),
                false);
        return RunResult.of(
                new ReviewOperation(
                        ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting(account + "_TOKEN"))),
                        new GitAccess(null, null, List.of(login)),
                        revision,
                        new ReviewOptions(null, List.of("/metadata/labels/helm.sh~1chart"), byCopy, BUILD)),
                RunOptions.of(action, Duration.ofMinutes(5)));
    }

    static RunResult asViewer(ReviewedRepository repository, int number) {
        return review(
                new ReviewedRevision(repository.url(), null, null, number, false),
                "VIEWER",
                false,
                false,
                RunAction.REVIEW);
    }

    static Map<String, Change> byStem(Report report) {
        return report.changes().stream()
                .collect(Collectors.toMap(change -> Lab.withoutUnique(change.name()), change -> change));
    }

    static String diffs(@Nullable Change application) {
        return requireNonNull(application).resources().stream()
                .map(Change::diff)
                .collect(joining());
    }

    static List<String> rows(String comment) {
        return Lab.withoutUnique(comment)
                .lines()
                .filter(line -> line.startsWith("| "))
                .skip(1)
                .map(line -> line.replaceAll("\\]\\(\\S+\\)|[\\[`*]", ""))
                .toList();
    }
}
