package io.jenkins.plugins.gitopsapply.net;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Logs each request at FINE, for {@code --verbose} and Jenkins' log recorders. It is never given a query, header or body. */
@Restricted(NoExternalUse.class)
public final class RequestLog {
    private static final System.Logger LOGGER = System.getLogger(RequestLog.class.getName());

    private final long startNanos = System.nanoTime();
    private final Supplier<String> request;

    /** Starts the clock. The request, such as "GET https://host/path", must have its secrets masked. */
    public RequestLog(Supplier<String> request) {
        this.request = request;
    }

    /** Logs the request with its status, or with the reason that it has none. */
    public void ended(String outcome) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        LOGGER.log(System.Logger.Level.DEBUG, () -> request.get() + ": " + outcome + " (" + millis + " ms)");
    }
}
