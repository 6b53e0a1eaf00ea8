package io.jenkins.plugins.gitopsapply.manifest;

import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The files of a {@link ManifestInput}, on this machine or on another. */
@Restricted(NoExternalUse.class)
public interface ManifestFiles extends Serializable {
    /** The files, folders and globs, as the user gave them. */
    List<String> paths();

    /** The text of each file that can be read. The others are reported to {@code problem}, each with its remedy. */
    Stream<InputText> read(Consumer<String> problem);
}
