package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import hudson.Extension;
import io.jenkins.plugins.casc.ConfigurationContext;
import io.jenkins.plugins.casc.model.Mapping;
import io.jenkins.plugins.gitopsapply.jenkins.config.LimitsConfigurator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads a {@link GitHost} from Configuration as Code. Its URL is a limit too, which an unset variable must not widen. */
@SuppressWarnings("deprecation") // Its replacement would add the variant plugin as a dependency.
@Extension(optional = true)
@SuppressWarnings("unchecked") // Its superclass has a raw getTarget().
@Restricted(NoExternalUse.class)
public final class GitHostConfigurator extends LimitsConfigurator<GitHost> {
    public GitHostConfigurator() {
        super(GitHost.class, "Git host", "url");
    }

    @Override
    protected GitHost instance(Mapping config, ConfigurationContext context) {
        if (config.entrySet().stream()
                .anyMatch(entry ->
                        entry.getKey().equalsIgnoreCase("url") && lostLastSegment(entry.getValue(), context))) {
            throw refusal(config, "the end of `url` is empty", "write the whole URL prefix");
        }
        return super.instance(config, context);
    }
}
