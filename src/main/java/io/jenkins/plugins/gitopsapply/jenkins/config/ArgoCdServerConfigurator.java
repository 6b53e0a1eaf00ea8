package io.jenkins.plugins.gitopsapply.jenkins.config;

import hudson.Extension;

/** Reads an {@link ArgoCdServer} from Configuration as Code. */
@Extension(optional = true)
@SuppressWarnings("unchecked") // Its superclass has a raw getTarget().
public final class ArgoCdServerConfigurator extends LimitsConfigurator<ArgoCdServer> {
    public ArgoCdServerConfigurator() {
        super(ArgoCdServer.class, "Argo CD server", "name");
    }
}
