package io.jenkins.plugins.gitopsapply.kube;

import java.io.Serializable;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Permission for a kubeconfig to read files and start programs on the machine where it is used.
 *
 * @param folder the working folder
 * @param environment all that a credential plugin inherits
 */
@Restricted(NoExternalUse.class)
public record LocalAccess(String folder, Map<String, String> environment) implements Serializable {
    public LocalAccess {
        environment = Map.copyOf(environment);
    }

    @Override
    public String toString() {
        return folder;
    }
}
