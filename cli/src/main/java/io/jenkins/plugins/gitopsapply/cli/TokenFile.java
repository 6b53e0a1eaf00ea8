package io.jenkins.plugins.gitopsapply.cli;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** A file that holds one token. A reader sees the old token or the new one, never half of one. */
record TokenFile(ProcessEnvironment process, String name) {
    private static final Duration LOCK_PAUSE = Duration.ofMillis(250);

    /** Empty where there is no file yet. Any other content is refused, so that a wrong path destroys nothing. */
    String read() {
        String content = Files.exists(path()) ? process.read("--file", name) : "";
        if (!content.isBlank() && Token.parse(content).isEmpty()) {
            throw Failure.invalid(
                    "--file \"" + name + "\" contains something other than a role's or account's token.",
                    "Name another file, or empty this one.");
        }
        return content;
    }

    void write(Token token) {
        try {
            Path target = target();
            // A temporary file is made so that only its owner may read it.
            Path draft = Files.createTempFile(requireNonNull(target.getParent()), ".token", null);
            try {
                // The old token is revoked next, so the new one must survive a power cut.
                Files.writeString(draft, token.secret() + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private Path path() {
        return process.directory().resolve(name);
    }

    /** Two renewals at once would each revoke the other's token. The lock ends with the process, so its file can stay. */
    void whileLocked(RunContext context, Runnable work) {
        try (FileChannel lock =
                FileChannel.open(Path.of(target() + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            while (lock.tryLock() == null) {
                context.log().status("Waiting for another run that renews " + name + ".");
                context.deadline().sleep(LOCK_PAUSE);
                context.deadline().check("another run is still renewing " + name);
            }
            work.run();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private Path target() throws IOException {
        return Files.exists(path()) ? path().toRealPath() : path();
    }

    private Failure unwritable(IOException e) {
        return new Failure(
                        "--file \"" + name + "\" cannot be written.",
                        "Check that its folder exists and can be written.")
                .causedBy(e);
    }
}
