package io.jenkins.plugins.gitopsapply.jenkins;

import hudson.model.InvisibleAction;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.ArrayList;
import java.util.List;

/** A build's record of its GitOps runs. Only counts are stored with the build; the reports are artifacts. */
public final class ReportsAction extends InvisibleAction {
    private static final Object CREATION = new Object();

    private final List<Entry> entries = new ArrayList<>();

    public static ReportsAction of(Run<?, ?> run) {
        synchronized (CREATION) {
            ReportsAction action = run.getAction(ReportsAction.class);
            if (action == null) {
                action = new ReportsAction();
                run.addAction(action);
            }
            return action;
        }
    }

    /** Sets a folder aside for one run's reports, and returns its name. Parallel steps each get their own. */
    public synchronized String reserve(String title) {
        String slug = title.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("(?<=^.{40}).*|^-|-$", "");
        var entry = new Entry((entries.size() + 1) + (slug.isEmpty() ? "" : "-" + slug), title);
        entries.add(entry);
        return entry.id;
    }

    synchronized void record(String id, Report report) {
        entries.stream()
                .filter(entry -> entry.id.equals(id))
                .forEach(entry -> entry.outcome = report.outcome().word());
    }

    private static final class Entry {
        private final String id;
        private final String title;
        private String outcome = Outcome.RUNNING.word();

        Entry(String id, String title) {
            this.id = id;
            this.title = title;
        }

        @Override
        public String toString() {
            return title + ": " + outcome;
        }
    }
}
