package io.jenkins.plugins.gitopsapply.promote.edit;

import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A file that is to go into the repository. */
@SuppressWarnings("ArrayRecordComponent")
@Restricted(NoExternalUse.class)
public record WorkspaceFile(byte[] content, boolean executable) {
    /** Its mode and the id that Git gives its content. */
    String hash() {
        try (var formatter = new ObjectInserter.Formatter()) {
            return formatter.idFor(Constants.OBJ_BLOB, content).name() + (executable ? " (executable)" : "");
        }
    }
}
