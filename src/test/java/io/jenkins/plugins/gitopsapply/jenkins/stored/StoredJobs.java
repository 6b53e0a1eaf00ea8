package io.jenkins.plugins.gitopsapply.jenkins.stored;

import hudson.FilePath;
import hudson.model.Item;
import hudson.model.Items;
import hudson.model.TopLevelItem;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.File;
import java.io.IOException;
import jenkins.model.Jenkins;

/** The jobs in {@code promised/1/jobs}, as a Jenkins with the first release left them. */
final class StoredJobs {
    private StoredJobs() {}

    /** Copies a job into the running Jenkins' home and loads it as a start would, so a paused build resumes. */
    static Item load(String job) throws IOException, InterruptedException {
        Jenkins jenkins = Jenkins.get();
        var folder = new File(jenkins.getRootDir(), "jobs/" + Lab.unique(job));
        new FilePath(Promised.path("1/jobs/" + job).toFile()).copyRecursiveTo(new FilePath(folder));
        Item item = Items.load(jenkins, folder);
        jenkins.add((TopLevelItem) item, item.getName());
        return item;
    }
}
