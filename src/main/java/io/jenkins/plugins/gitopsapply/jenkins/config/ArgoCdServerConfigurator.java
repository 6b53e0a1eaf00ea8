package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.Extension;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads an {@link ArgoCdServer} from Configuration as Code. */
@SuppressWarnings("deprecation") // Its replacement would add the variant plugin as a dependency.
@Extension(optional = true)
@SuppressWarnings("unchecked") // Its superclass has a raw getTarget().
@Restricted(NoExternalUse.class)
public final class ArgoCdServerConfigurator extends LimitsConfigurator<ArgoCdServer> {
    public ArgoCdServerConfigurator() {
        super(ArgoCdServer.class, "Argo CD server", "name");
    }
}
