package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.model.Item;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.DataBoundSetter;

/** An Argo CD server or a Git host, as far as its limits go. */
@Restricted(NoExternalUse.class)
public abstract class ConfiguredServer {
    private volatile List<String> folders = new ArrayList<>();
    private boolean readOnly;
    private boolean allowSystemCredentialsOnAgents;

    /** What it is known by when it is declared again. */
    protected abstract String identity();

    /** For messages, such as {@code Git host "https://git.example.com"}. */
    public abstract String title();

    public List<String> getFolders() {
        return List.copyOf(folders);
    }

    /** The form sends them as one text. */
    @DataBoundSetter
    public void setFolders(List<String> names) {
        folders = names.stream()
                .flatMap(String::lines)
                .map(line -> line.strip().replaceAll("^/|/$", ""))
                .filter(line -> !line.isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    void renameFolders(UnaryOperator<String> rename) {
        folders = folders.stream().map(rename).collect(Collectors.toCollection(ArrayList::new));
    }

    public boolean admits(Item item) {
        return folders.isEmpty() || folders.stream().anyMatch(limit -> FolderMove.covers(limit, item));
    }

    /**
     * Refuses a job that a folder's server does not admit. It must not get an outer one instead.
     *
     * @param otherWay how the job could get that outer one
     */
    public void checkAdmits(Item job, String otherWay) {
        if (!admits(job)) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The " + title() + " of this job's folder is only for " + String.join(", ", folders)
                            + ", and not for " + job.getFullName() + ".",
                    "Add the job to its " + argument("folders") + ". " + otherWay);
        }
    }

    boolean isLimited() {
        return readOnly || !folders.isEmpty();
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    @DataBoundSetter
    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    public boolean isAllowSystemCredentialsOnAgents() {
        return allowSystemCredentialsOnAgents;
    }

    @DataBoundSetter
    public void setAllowSystemCredentialsOnAgents(boolean allowSystemCredentialsOnAgents) {
        this.allowSystemCredentialsOnAgents = allowSystemCredentialsOnAgents;
    }
}
