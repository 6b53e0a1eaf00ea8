package io.jenkins.plugins.gitopsapply.jenkins.pages;

import static java.util.Objects.requireNonNull;

import hudson.model.Api;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jenkins.model.RunAction2;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.export.Exported;
import org.kohsuke.stapler.export.ExportedBean;

/** A build's list of its GitOps runs. */
@ExportedBean
@Restricted(NoExternalUse.class)
public final class ReportsAction implements RunAction2 {
    static final String URL_NAME = "gitops-apply";

    private static final Object CREATION = new Object();

    private final List<ReportEntry> runs = new CopyOnWriteArrayList<>();
    private transient @Nullable Run<?, ?> build;

    public static ReportsAction of(Run<?, ?> build) {
        synchronized (CREATION) {
            ReportsAction action = build.getAction(ReportsAction.class);
            if (action == null) {
                action = new ReportsAction();
                build.addAction(action);
            }
            return action;
        }
    }

    /**
     * Reserves a page and a folder for one run's report, and returns its id. Parallel steps each get their own. The
     * build is saved at once with what must be said of the run if Jenkins dies before it ends.
     */
    public String reserve(String title, Report started) {
        ReportEntry entry = add(title);
        entry.record(started.withUnknownWrites());
        return entry.getId();
    }

    private synchronized ReportEntry add(String title) {
        String slug = title.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("(?<=^.{40}).*|^-|-$", "");
        var entry = new ReportEntry((runs.size() + 1) + (slug.isEmpty() ? "" : "-" + slug), title);
        entry.attach(getBuild());
        runs.add(entry);
        return entry;
    }

    @Exported(inline = true, visibility = 2)
    public List<ReportEntry> getRuns() {
        return List.copyOf(runs);
    }

    public List<PromotedImage> getImages() {
        return runs.stream().flatMap(run -> run.getImages().stream()).toList();
    }

    public @Nullable ReportEntry getDynamic(String id) {
        return runs.stream()
                .filter(entry -> entry.getId().equals(id))
                .findFirst()
                .orElse(null);
    }

    public Run<?, ?> getBuild() {
        return requireNonNull(build);
    }

    public Api getApi() {
        return new Api(this);
    }

    @Override
    public void onAttached(Run<?, ?> owner) {
        build = owner;
    }

    @Override
    public void onLoad(Run<?, ?> owner) {
        build = owner;
        runs.forEach(entry -> entry.attach(owner));
    }

    @Override
    public String getIconFileName() {
        return "symbol-git-compare-outline plugin-ionicons-api";
    }

    @Override
    public String getDisplayName() {
        return "GitOps Apply";
    }

    @Override
    public String getUrlName() {
        return URL_NAME;
    }
}
