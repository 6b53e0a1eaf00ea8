package io.jenkins.plugins.gitopsapply.jenkins;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.ProxyConfiguration;
import hudson.Util;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import jenkins.security.FIPS140;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What this Jenkins says about outgoing connections, as plain values. */
@Restricted(NoExternalUse.class)
public final class NetworkSettings {
    private NetworkSettings() {}

    public static @Nullable HttpProxy proxy() {
        ProxyConfiguration proxy = Jenkins.get().getProxy();
        if (proxy == null || Util.fixEmptyAndTrim(proxy.getName()) == null) {
            return null;
        }
        // Jenkins itself takes a range such as 10.0.0.0/8 for a host name.
        List<String> bypass = Stream.concat(
                        proxy.getNoProxyHostPatterns().stream().map(Pattern::pattern),
                        HttpProxy.addressRanges(Util.fixNull(proxy.getNoProxyHost())))
                .toList();
        return new HttpProxy(
                proxy.getName(),
                proxy.getPort(),
                proxy.getUserName(),
                Util.fixEmpty(Secret.toString(proxy.getSecretPassword())),
                bypass);
    }

    /** In FIPS mode, a credential may only travel over TLS that is checked. */
    public static void checkCompliance(String url, boolean insecure) {
        if (FIPS140.useCompliantAlgorithms() && (insecure || url.startsWith("http:"))) {
            throw Failure.invalid(
                    "This Jenkins is in FIPS mode, which allows neither plain HTTP nor unchecked certificates.",
                    "Use an https:// URL. If a private CA signed the server's certificate, set "
                            + argument("caCertificate") + ".");
        }
    }
}
