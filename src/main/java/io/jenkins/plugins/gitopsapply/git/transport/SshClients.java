package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.net.Threads;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.sshd.client.SshClient;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The SSH clients whose threads are running. */
@Restricted(NoExternalUse.class)
public final class SshClients {
    private static final Set<SshClient> RUNNING = ConcurrentHashMap.newKeySet();

    private SshClients() {}

    static void start(SshClient client) {
        client.start();
        RUNNING.add(client);
    }

    /** Not at once, since a thread that is stopped during a read prints a stack trace. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on when that is done.
    static void stopSoon(SshClient client) {
        Threads.timer().schedule(() -> Threads.workers().execute(() -> stop(client)), 1, TimeUnit.SECONDS);
    }

    /** Only for a process that is about to exit: it ends the connections of all runs. */
    public static void stopAll() {
        RUNNING.forEach(SshClients::stop);
    }

    private static void stop(SshClient client) {
        RUNNING.remove(client);
        client.close(true);
    }
}
