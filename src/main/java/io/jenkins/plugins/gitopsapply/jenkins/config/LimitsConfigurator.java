package io.jenkins.plugins.gitopsapply.jenkins.config;

import io.jenkins.plugins.casc.ConfigurationContext;
import io.jenkins.plugins.casc.ConfiguratorException;
import io.jenkins.plugins.casc.impl.configurators.DataBoundConfigurator;
import io.jenkins.plugins.casc.model.CNode;
import io.jenkins.plugins.casc.model.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Refuses a limit that resolves to nothing. Configuration as Code makes an unset variable empty, which a server's setters
 * cannot tell from a form's empty field: it would open the server to every job, or to writes.
 */
@SuppressWarnings("unchecked") // Its superclass has a raw getTarget().
@Restricted(NoExternalUse.class)
public abstract class LimitsConfigurator<T extends ConfiguredServer> extends DataBoundConfigurator<T> {
    private final String noun;
    private final String identityKey;

    /** @param identityKey the setting by which messages name a server */
    protected LimitsConfigurator(Class<T> type, String noun, String identityKey) {
        super(type);
        this.noun = noun;
        this.identityKey = identityKey;
    }

    @Override
    protected T instance(Mapping config, ConfigurationContext context) {
        config.forEach((key, value) -> {
            // Configuration as Code ignores the case of keys.
            if (key.equalsIgnoreCase("folders") && lacksFolder(value.asSequence(), context)) {
                throw refusal(
                        config,
                        "`folders` has a folder without a name",
                        "name each folder, or remove `folders` to let every job use the server");
            }
            if (key.equalsIgnoreCase("readOnly")
                    && !resolve(value, context).matches("(?i)true|yes|y|on|1|false|no|n|off|0")) {
                throw refusal(config, "`readOnly` is neither true nor false", "set it to true or false");
            }
        });
        return super.instance(config, context);
    }

    private static boolean lacksFolder(List<CNode> folders, ConfigurationContext context) {
        return !folders.isEmpty()
                && (folders.stream().allMatch(entry -> resolve(entry, context).matches("[/\\s]*"))
                        || folders.stream().anyMatch(entry -> lostLastSegment(entry, context)));
    }

    /** {@code teams/${TEAM}} must not become all of {@code teams}. */
    protected static boolean lostLastSegment(CNode entry, ConfigurationContext context) {
        return resolve(entry, context).endsWith("/") && !text(entry).endsWith("/");
    }

    private static String resolve(CNode node, ConfigurationContext context) {
        return context.getSecretSourceResolver().resolve(text(node)).strip();
    }

    private static String text(@Nullable CNode node) {
        return node == null ? "" : node.asScalar().getValue().strip();
    }

    protected final ConfiguratorException refusal(Mapping server, String fault, String remedy) {
        return new ConfiguratorException(noun + " \"" + text(server.get(identityKey)) + "\": " + fault
                + ". Check that its variables are set, and " + remedy + ".");
    }
}
