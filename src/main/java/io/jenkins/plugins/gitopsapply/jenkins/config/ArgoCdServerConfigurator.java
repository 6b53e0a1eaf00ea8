package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.Extension;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads an {@link ArgoCdServer} from Configuration as Code. */
@Extension(optional = true)
// Its superclass has a raw getTarget(), and the replacement of "optional" would need the variant plugin.
@SuppressWarnings({"unchecked", "deprecation"})
@Restricted(NoExternalUse.class)
public final class ArgoCdServerConfigurator extends LimitsConfigurator<ArgoCdServer> {
    public ArgoCdServerConfigurator() {
        super(ArgoCdServer.class, "Argo CD server", "name");
    }
}
