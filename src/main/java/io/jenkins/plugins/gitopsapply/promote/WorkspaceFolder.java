package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.promote.edit.WorkspaceFile;
import java.io.Serializable;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The folder that {@code files} names, on the machine that runs the promotion or on another. */
@Restricted(NoExternalUse.class)
public interface WorkspaceFolder extends Serializable {
    /** Its files, of which there is at least one, by their paths below it. */
    Map<String, WorkspaceFile> read();
}
