package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import hudson.Util;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Event;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A report, filtered and cut into pages, so that its page needs no script and stays quick however large it is. */
@Restricted(NoExternalUse.class)
public final class ReportView {
    private static final int PAGE_SIZE = 50;
    private static final int MOST_UNFOLDED = 10;
    private static final int MOST_LINES = 1_000;
    private static final int MOST_WAITS = 50;

    private final Report report;
    private final String filter;
    private final List<Change> matching;
    private final int page;

    ReportView(Report report, String filter, String page) {
        this.report = report;
        this.filter = filter;
        String wanted = filter.toLowerCase(Locale.ROOT);
        this.matching = report.noteworthy().stream()
                .filter(change -> mentions(change, wanted))
                .toList();
        this.page = page.matches("[1-9]\\d{0,5}") ? Math.min(Integer.parseInt(page), getPages()) : 1;
    }

    private static boolean mentions(Change change, String wanted) {
        String text = change.action().word() + " " + change.verb() + " " + change.kind() + " "
                + change.subject().qualifiedName() + " " + change.statusText() + "\n" + change.diff();
        return text.toLowerCase(Locale.ROOT).contains(wanted)
                || change.resources().stream().anyMatch(resource -> mentions(resource, wanted));
    }

    public Report getReport() {
        return report;
    }

    public String getFilter() {
        return filter;
    }

    public int getMatching() {
        return matching.size();
    }

    public int getUnchanged() {
        return report.changes().size() - report.noteworthy().size();
    }

    public int getPage() {
        return page;
    }

    public int getPages() {
        return Math.max(1, (matching.size() + PAGE_SIZE - 1) / PAGE_SIZE);
    }

    /** The query string of the page that lies this many pages on. */
    public String link(int step) {
        return "?filter=" + URLEncoder.encode(filter, UTF_8) + "&page=" + (page + step);
    }

    public List<Card> getCards() {
        return matching.stream()
                .skip((page - 1L) * PAGE_SIZE)
                .limit(PAGE_SIZE)
                .map(change -> new Card(change, matching.size() <= MOST_UNFOLDED))
                .toList();
    }

    /** What a get has found, as a table or as YAML. */
    public String getObjects() {
        return TextReport.printable(Util.fixNull(report.listing()))
                .lines()
                .limit(MOST_LINES)
                .collect(joining("\n"));
    }

    public long getOmittedObjectLines() {
        return Math.max(0, Util.fixNull(report.listing()).lines().count() - MOST_LINES);
    }

    /** The objects that did not become ready, failed ones first. */
    public List<Progress> getUnready() {
        return report.waits().stream()
                .filter(wait -> wait.state() != Progress.State.READY)
                .sorted(Comparator.comparing(wait -> wait.state() != Progress.State.FAILED))
                .limit(MOST_WAITS)
                .toList();
    }

    /** How long after the first event this one came. */
    public String offset(Event event) {
        Duration since = Duration.between(Instant.parse(report.timeline().get(0).time()), Instant.parse(event.time()));
        return String.format(Locale.ROOT, "+%.1f s", since.toMillis() / 1000.0);
    }

    /** One object's change, as the page shows it. */
    public record Card(Change change, boolean unfolded) {
        public String status() {
            return change.statusText();
        }

        /** How many of its resources differ from their source although an apply would leave it alone. */
        public int drifted() {
            return change.action() == Change.Action.NONE ? change.resources().size() : 0;
        }

        public String commit() {
            return Revisions.shortened(Util.fixNull(change.revision()));
        }

        /** The report comes from an agent, so only a web address may become a link. */
        public @Nullable String link() {
            String url = change.url();
            return url != null && url.matches("https?://\\S+") ? url : null;
        }

        public List<Line> lines() {
            return TextReport.printable(change.diff())
                    .lines()
                    .skip(1)
                    .limit(MOST_LINES)
                    .map(Line::of)
                    .toList();
        }

        public long omittedLines() {
            return Math.max(0, change.diff().lines().count() - 1 - MOST_LINES);
        }

        public List<Card> resources() {
            return change.resources().stream()
                    .map(resource ->
                            new Card(resource, unfolded && change.resources().size() <= MOST_UNFOLDED))
                    .toList();
        }
    }

    /** @param kind added, removed, context, or gap for the unchanged lines that are folded away */
    public record Line(String kind, String text) {
        static Line of(String line) {
            return line.startsWith("@@")
                    ? new Line("gap", " ⋯")
                    : new Line(line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "context", line);
        }
    }
}
