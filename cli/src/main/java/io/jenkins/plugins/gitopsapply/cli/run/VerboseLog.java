package io.jenkins.plugins.gitopsapply.cli.run;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.io.PrintWriter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Prints what the engine logs at FINE: each request, and the exceptions behind a failure. */
final class VerboseLog extends Handler {
    /** Java forgets the settings of a logger that nothing refers to. */
    private static final Logger ENGINE = Logger.getLogger(Failure.class.getPackageName());

    private final PrintWriter err;

    private VerboseLog(PrintWriter err) {
        this.err = err;
    }

    /** It lasts until the program ends. */
    static void printTo(PrintWriter err) {
        ENGINE.setLevel(Level.FINE);
        ENGINE.addHandler(new VerboseLog(err));
    }

    @Override
    public void publish(LogRecord record) {
        err.println("debug: " + TextReport.printable(record.getMessage()));
    }

    @Override
    public void flush() {
        err.flush();
    }

    @Override
    public void close() {
        flush();
    }
}
