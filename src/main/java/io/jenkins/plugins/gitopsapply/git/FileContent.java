package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What a commit makes of one file. */
@Restricted(NoExternalUse.class)
public final class FileContent {
    public static final FileContent DELETED = new FileContent(null, null);

    private final byte @Nullable [] bytes;
    private final @Nullable Boolean executable;

    private FileContent(byte @Nullable [] bytes, @Nullable Boolean executable) {
        this.bytes = bytes;
        this.executable = executable;
    }

    public static FileContent of(byte[] bytes, boolean executable) {
        return new FileContent(bytes.clone(), executable);
    }

    /** A file that exists keeps its mode, and a new one is not executable. */
    public static FileContent keepingMode(byte[] bytes) {
        return new FileContent(bytes.clone(), null);
    }

    public static FileContent keepingMode(String text) {
        return new FileContent(text.getBytes(UTF_8), null);
    }

    /** Empty for a file that is deleted. */
    public Optional<byte[]> bytes() {
        return Optional.ofNullable(bytes).map(byte[]::clone);
    }

    /** Empty where the file keeps its mode. */
    public Optional<Boolean> executable() {
        return Optional.ofNullable(executable);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileContent file
                && Arrays.equals(bytes, file.bytes)
                && Objects.equals(executable, file.executable);
    }

    @Override
    public int hashCode() {
        return Objects.hash(Arrays.hashCode(bytes), executable);
    }
}
