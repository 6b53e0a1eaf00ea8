package io.jenkins.plugins.gitopsapply.cli.faults;

import java.util.Optional;

/** What happens to a request. */
enum Fault {
    /** The connection ends before the server has seen it. */
    DROP_BEFORE,
    /** The server acts, and the connection ends in place of its answer. */
    DROP_AFTER,
    /** The server acts, and its answer never comes. */
    STALL,
    /** The server acts, and its answer comes a byte at a time. */
    TRICKLE,
    HTTP_429,
    HTTP_502,
    HTTP_503,
    /** The server acts, and the command line is killed before it hears of that. */
    KILL;

    Optional<String> status() {
        return Optional.of(name()).filter(name -> name.startsWith("HTTP_")).map(name -> name.substring(5));
    }

    /** Whether only the deadline may end the run. From the others, it must recover. */
    boolean holdsUp() {
        return this == STALL || this == TRICKLE;
    }

    boolean appliesTo(String request) {
        if (this == KILL) {
            return request.matches("\\S+ (POST|PUT|PATCH|DELETE) (?!.*(dryRun|reviews|session|upload-pack)).*");
        }
        return status().isEmpty() || !request.startsWith(FaultProxy.SSH);
    }
}
