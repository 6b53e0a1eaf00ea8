package io.jenkins.plugins.gitopsapply.jenkins.token;

import hudson.EnvVars;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.XmlFile;
import hudson.model.AsyncPeriodicWork;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Series;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.argocd.token.TokenClient;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.ServerChoice;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import jenkins.model.Jenkins;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The leases whose tokens are not revoked yet, by id only. It revokes what a build has left because it lost its agent,
 * outlasted an outage or was killed. The build's agent is gone by then, so this calls from the controller, and therefore
 * only a named server: an address that a job gave may lead elsewhere from here.
 */
@Extension
@Restricted(NoExternalUse.class)
public final class OpenLeases extends AsyncPeriodicWork {
    private static final Logger LOGGER = Logger.getLogger(OpenLeases.class.getName());
    private static final Duration ATTEMPT = Duration.ofSeconds(15);

    private final Stored stored = new Stored();

    public OpenLeases() {
        super("Revoke Argo CD tokens that builds have left");
        try {
            if (file().exists()) {
                file().unmarshal(stored);
            }
        } catch (IOException e) {
            LOGGER.log(Level.WARNING, e, () -> "Could not load " + file());
        }
    }

    static OpenLeases get() {
        return ExtensionList.lookupSingleton(OpenLeases.class);
    }

    /** Whether the controller can revoke a token that this step leaves. */
    static boolean covers(WithTokenStep step) {
        return new ServerChoice(step).isNamed();
    }

    synchronized void add(Lease lease, Run<?, ?> run, Token token) {
        if (covers(lease.step())) {
            stored.leases.add(new OpenLease(lease, run, token));
            save();
        }
    }

    synchronized void remove(Series series) {
        if (stored.leases.removeIf(entry -> entry.series.equals(series.prefix()))) {
            save();
        }
    }

    private synchronized List<OpenLease> entries() {
        return List.copyOf(stored.leases);
    }

    @Override
    public long getRecurrencePeriod() {
        return MIN;
    }

    @Override
    public void execute(TaskListener listener) {
        for (OpenLease entry : entries()) {
            if (tryToRevoke(entry, listener)) {
                remove(new Series(entry.series));
            }
        }
    }

    /** Says whether there is no more to do. */
    private static boolean tryToRevoke(OpenLease entry, TaskListener listener) {
        Run<?, ?> run = Run.fromExternalizableId(entry.run);
        if (run == null || entry.expiresAt <= Instant.now().getEpochSecond()) {
            return true;
        }
        if (run.isLogUpdated()) {
            return false;
        }
        var build = new BuildContext(run, listener, null, new EnvVars(), List.of(), ArgumentNames.PIPELINE, true);
        try (var work = TokenDispatcher.begin(build, ATTEMPT)) {
            TokenClient.reconnect(entry.step.connectionToRevoke(build), entry.step.owner(), work.context())
                    .revoke(new Series(entry.series)::has);
            return true;
        } catch (Failure e) {
            LOGGER.warning(() -> "Could not revoke the Argo CD token of " + run + ": " + e.getMessage());
            // Only an outage is tried again: repeating a refused login would lock the account.
            return !(e instanceof Deadline.TimedOut || e instanceof Deadline.Aborted);
        }
    }

    private void save() {
        try {
            file().write(stored);
        } catch (IOException e) {
            LOGGER.log(Level.WARNING, e, () -> "Could not save " + file());
        }
    }

    private static XmlFile file() {
        return new XmlFile(new File(Jenkins.get().getRootDir(), OpenLeases.class.getName() + ".xml"));
    }

    private static final class Stored {
        private final List<OpenLease> leases = new ArrayList<>();
    }

    /** XStream cannot load a record, such as {@link Lease}. */
    private static final class OpenLease {
        private final String run;
        private final WithTokenStep step;
        private final String series;
        private final long expiresAt;

        OpenLease(Lease lease, Run<?, ?> run, Token token) {
            this.run = run.getExternalizableId();
            this.step = lease.step();
            this.series = lease.series().prefix();
            this.expiresAt = token.metadata().expiresAt();
        }
    }
}
