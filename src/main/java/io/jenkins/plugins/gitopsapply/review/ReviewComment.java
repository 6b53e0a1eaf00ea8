package io.jenkins.plugins.gitopsapply.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.host.HostLimits;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.review.render.Finding;
import io.jenkins.plugins.gitopsapply.review.render.Findings;
import io.jenkins.plugins.gitopsapply.review.render.Remark;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A review as the Markdown of a comment: a summary, then each application, folded. Whatever may come from the request
 * stands in a code span or block, where it cannot become a mention, a link or HTML.
 *
 * @param scope names the Argo CD, or is the review's label
 */
record ReviewComment(
        String scope, HostLimits limits, @Nullable String buildUrl, RunLog log) {
    /** For the last line, which says what is left out. */
    private static final int RESERVED = 300;

    private static final int MOST_PLACES = 3;

    String of(Findings findings, ComparedCommits commits) {
        String others = findings.untouched() == 0
                ? ""
                : " " + findings.untouched() + (findings.all().isEmpty() ? "" : " other")
                        + (findings.untouched() == 1 ? " application is" : " applications are") + " untouched.";
        var text = new StringBuilder("### Argo CD review: " + findings.summary() + "\n\n")
                .append("Compares " + commit(commits.after()) + " with " + code(commits.branch()) + ", as rendered by "
                        + code(scope) + "." + others + "\n\n");
        findings.warnings()
                .forEach(warning ->
                        text.append("> **Warning:** ").append(sentence(warning)).append("\n\n"));
        int room = limits.commentLength() - RESERVED - size(build().orElse(""));
        text.append(table(findings, (room - size(text)) / 3));
        int left = room - size(text);
        int omitted = 0;
        for (Finding finding : findings.all()) {
            String section = section(finding);
            if (size(section) <= left) {
                text.append(section);
                left -= size(section);
            } else {
                omitted++;
            }
        }
        return text
                + (omitted == 0
                        ? build().map(link -> "The whole report is in " + link + ".\n")
                                .orElse("")
                        : "**The details of " + omitted + (omitted == 1 ? " application do" : " applications do")
                                + " not fit in this comment.** They are in "
                                + build().orElse("the review's `report.diff`") + ".\n");
    }

    String ofFailure(String head, Explanation why) {
        return "### Argo CD review: not reviewed\n\n" + commit(head) + " could not be reviewed for " + code(scope)
                + ".\n\n" + message(why.text())
                + build().map(link -> "See " + link + ".\n").orElse("");
    }

    /** Some hosts count bytes. */
    private static int size(CharSequence text) {
        return text.toString().getBytes(UTF_8).length;
    }

    private Optional<String> build() {
        return Promotion.link(buildUrl).map(url -> "[the build](" + url + ")");
    }

    private String table(Findings findings, int room) {
        if (findings.all().isEmpty()) {
            return "";
        }
        var table = new StringBuilder("| Application | Effect | Resources | After the merge |\n|---|---|---|---|\n");
        for (int shown = 0; shown < findings.all().size(); shown++) {
            Finding finding = findings.all().get(shown);
            String name = MarkdownReport.code(name(finding));
            String row = "| "
                    + Promotion.link(findings.page(finding).map(log::shown).orElse(null))
                            .map(url -> "[" + name + "](" + url + ")")
                            .orElse(name)
                    + kind(finding) + " | " + effect(finding, "**", "**") + " | " + resources(finding) + " | "
                    + sync(finding) + " |\n";
            if (size(table) + size(row) > room) {
                return table + "| and " + (findings.all().size() - shown) + " more | | | |\n\n";
            }
            table.append(row);
        }
        return table + "\n";
    }

    private String name(Finding finding) {
        return harmless(finding.subject().qualifiedName());
    }

    /** A name stands in a table and in HTML, so it keeps only the characters that mean nothing in either. */
    private String harmless(String name) {
        return log.secrets().maskName(name).replaceAll("[^\\w./(){} -]", "?");
    }

    private static String kind(Finding finding) {
        return Findings.isApplication(finding) ? "" : " (ApplicationSet)";
    }

    private static String effect(Finding finding, String boldStart, String boldEnd) {
        Finding.Effect effect = finding.effect();
        return effect == Finding.Effect.FAILED || effect == Finding.Effect.DELETED
                ? boldStart + effect.words() + boldEnd
                : effect.words();
    }

    private String resources(Finding finding) {
        var parts = new ArrayList<String>();
        for (Change.Action action : List.of(Change.Action.DELETE, Change.Action.CREATE, Change.Action.UPDATE)) {
            List<Change> resources = finding.resources().stream()
                    .filter(resource -> resource.action() == action)
                    .toList();
            if (!resources.isEmpty()) {
                String which = resources.size() > 1
                        ? Integer.toString(resources.size())
                        : MarkdownReport.code(harmless(
                                resources.get(0).kind() + " " + resources.get(0).name()));
                parts.add(which + " " + (action == Change.Action.DELETE ? "**" + done(action) + "**" : done(action)));
            }
        }
        if (!finding.isComparable()) {
            parts.add("Secrets not comparable");
        }
        if (!finding.isEvaluated() && finding.effect() != Finding.Effect.NOT_EVALUATED) {
            parts.add(parts.isEmpty() ? "not evaluated" : "others not evaluated");
        }
        return String.join(", ", parts);
    }

    private static String done(Change.Action action) {
        return action == Change.Action.DELETE ? "deleted" : action == Change.Action.CREATE ? "added" : "changed";
    }

    /** Whether the merge alone deploys it. */
    private static String sync(Finding finding) {
        if (!Findings.isApplication(finding)
                || finding.wanted().isMissingNode()
                || finding.error().isPresent()
                || finding.effect() == Finding.Effect.UNCHANGED) {
            return "";
        }
        return new ApplicationState(finding.wanted()).automated() ? "syncs by itself" : "needs a sync";
    }

    private String section(Finding finding) {
        var body = new StringBuilder(finding.error().map(this::message).orElse(""));
        finding.remarks()
                .forEach(remark -> body.append("- ").append(sentence(remark)).append('\n'));
        body.append(finding.remarks().isEmpty() ? "" : "\n");
        for (Change resource : finding.resources()) {
            body.append(code(resource.kind() + " " + resource.subject().qualifiedName()))
                    .append(' ')
                    .append(done(resource.action()))
                    .append(places(resource))
                    .append("\n\n")
                    .append(block("diff", TextReport.printable(resource.diff()).replaceFirst("^@@.*\n", "")));
        }
        if (!limits.foldsDetails()) {
            return "#### " + MarkdownReport.code(name(finding)) + kind(finding) + ": "
                    + finding.effect().words() + "\n\n" + body;
        }
        return "<details" + (finding.error().isPresent() ? " open" : "") + "><summary><code>" + name(finding)
                + "</code>" + kind(finding) + ": " + effect(finding, "<b>", "</b>") + "</summary><blockquote>\n\n"
                + body + "</blockquote></details>\n\n";
    }

    /** The lines around a change seldom show where in the resource it is. */
    private String places(Change resource) {
        if (resource.action() != Change.Action.UPDATE || resource.fields().size() > MOST_PLACES) {
            return "";
        }
        return resource.fields().stream()
                .map(field -> code(Document.dotted(field.path())))
                .collect(joining(", ", " at ", ""));
    }

    private String sentence(Remark remark) {
        return remark.text(log::shown, this::code);
    }

    private String commit(String id) {
        return code(Revisions.shortened(id));
    }

    private String code(String text) {
        return MarkdownReport.code(log.shown(text).isBlank() ? "?" : log.shown(text));
    }

    /** Hosts do not wrap a block's lines. They are indented, since GitLab takes one that starts with a slash for a command. */
    private String message(String text) {
        return block(
                "text",
                log.shown(text).replaceAll("(?m)(?=.{101})(.{40,100}) ", "$1\n").indent(1));
    }

    private static String block(String language, String text) {
        String fence = MarkdownReport.fence(text, 3);
        return fence + language + "\n" + text.stripTrailing() + "\n" + fence + "\n\n";
    }
}
