package io.jenkins.plugins.gitopsapply.jenkins.pages;

import hudson.Extension;
import hudson.model.InvisibleAction;
import hudson.model.Job;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import jenkins.model.TransientActionFactory;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Lists a job's latest applies and destroys on its page, and the images that it has promoted. */
@Restricted(NoExternalUse.class)
public final class RecentDeploys extends InvisibleAction {
    private static final int BUILDS_SEARCHED = 20;
    private static final int MOST_SHOWN = 10;
    private static final int BUILDS_SEARCHED_FOR_IMAGES = 200;

    private final Job<?, ?> job;

    private RecentDeploys(Job<?, ?> job) {
        this.job = job;
    }

    /** The latest first. */
    public List<ReportEntry> getRuns() {
        var runs = new ArrayList<ReportEntry>();
        Run<?, ?> build = job.getLastBuild();
        for (int searched = 0; build != null && searched < BUILDS_SEARCHED && runs.size() < MOST_SHOWN; searched++) {
            int position = runs.size();
            build.getActions(ReportsAction.class).stream()
                    .flatMap(action -> action.getRuns().stream())
                    .filter(run -> Stream.of(RunAction.values())
                            .filter(RunAction::writes)
                            .map(RunAction::word)
                            .anyMatch(run.getAction()::equals))
                    .forEach(run -> runs.add(position, run));
            build = build.getPreviousBuild();
        }
        return runs.subList(0, Math.min(MOST_SHOWN, runs.size()));
    }

    /** Each environment's images. Older builds are loaded only for a job whose latest builds have promoted something. */
    public List<PromotedImage> getImages() {
        var images = new ArrayList<PromotedImage>();
        Run<?, ?> build = job.getLastBuild();
        for (int searched = 0;
                build != null && searched < (images.isEmpty() ? BUILDS_SEARCHED : BUILDS_SEARCHED_FOR_IMAGES);
                searched++) {
            build.getActions(ReportsAction.class).forEach(action -> images.addAll(action.getImages()));
            build = build.getPreviousBuild();
        }
        return PromotedImage.current(images.stream());
    }

    @Extension
    @SuppressWarnings("rawtypes") // Job.class can only be raw.
    public static final class Factory extends TransientActionFactory<Job> {
        @Override
        public Class<Job> type() {
            return Job.class;
        }

        @Override
        public Class<RecentDeploys> actionType() {
            return RecentDeploys.class;
        }

        @Override
        public Collection<RecentDeploys> createFor(Job job) {
            return List.of(new RecentDeploys(job));
        }
    }
}
