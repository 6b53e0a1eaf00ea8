package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import hudson.Extension;
import io.jenkins.plugins.casc.ConfigurationContext;
import io.jenkins.plugins.casc.model.Mapping;
import io.jenkins.plugins.gitopsapply.jenkins.config.LimitsConfigurator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads a {@link GitHost} from Configuration as Code. Its URL is a limit too, which an unset variable must not widen. */
@Extension(optional = true)
// Its superclass has a raw getTarget(), and the replacement of "optional" would need the variant plugin.
@SuppressWarnings({"unchecked", "deprecation"})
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
