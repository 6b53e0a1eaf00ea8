package io.jenkins.plugins.gitopsapply;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The most that a run takes in. Each is far above real use, and low enough to be refused within a heap of 256 MB. */
@Restricted(NoExternalUse.class)
public enum InputLimit {
    FILE(16, true),
    /** SnakeYAML's time grows with the square of this. */
    WORD(1, true),
    DEPTH(100, false),
    /** The keys and values of one YAML document, as written. */
    DOCUMENT(300_000, false),
    /** Of all the input, with its aliases expanded. */
    VALUES(500_000, false),
    /** Of all the input, with its aliases expanded. */
    TEXT(32, true),
    OBJECTS(10_000, false),
    ANSWER(128, true),
    /** What a Git host sends for one commit, compressed. */
    FETCH(64, true),
    /** A release's archive, unpacked. */
    ARCHIVE(16, true),
    /** What a kubeconfig's credential plugin prints. */
    PLUGIN_OUTPUT(1, true),
    /** Of one list from a Git host's API. */
    PAGES(200, false),
    /** The symbolic links in one path, as on Linux. */
    LINKS(40, false),
    /** The further paths that symbolic links give files. Links to folders that contain each other give endlessly many. */
    LINKED_PATHS(10_000, false);

    private final int amount;
    private final boolean mebibytes;

    InputLimit(int amount, boolean mebibytes) {
        this.amount = amount;
        this.mebibytes = mebibytes;
    }

    public int most() {
        return mebibytes ? amount << 20 : amount;
    }

    public boolean isExceededBy(long count) {
        return count > most();
    }

    /** Reads to the end, unless that is beyond the limit. */
    public byte[] read(String name, InputStream stream) throws IOException {
        byte[] bytes = stream.readNBytes(most() + 1);
        if (isExceededBy(bytes.length)) {
            throw Failure.invalid(
                    name + ": this is larger than the limit of " + this + ".",
                    "Check that it is the right file, or split it.");
        }
        return bytes;
    }

    public byte[] read(String name, Path file) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            return read(name, stream);
        }
    }

    @Override
    public String toString() {
        return mebibytes ? amount + " MiB" : String.valueOf(amount).replaceAll("\\B(?=(\\d{3})+$)", ",");
    }
}
