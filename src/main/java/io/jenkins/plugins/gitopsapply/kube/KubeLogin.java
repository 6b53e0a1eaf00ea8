package io.jenkins.plugins.gitopsapply.kube;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A source of credentials, which may change from one request to the next. */
@Restricted(NoExternalUse.class)
public interface KubeLogin {
    Identity identity(Deadline deadline);

    /** Forgets an identity that the server refused, and says whether asking again may give another. */
    default boolean renew(Identity refused) {
        return false;
    }

    /**
     * The credentials that are sent to the server.
     *
     * @param authorization the value of that header
     */
    record Identity(
            @Nullable String authorization,
            @Nullable String certificate,
            @Nullable String key) {
        static Identity of(String token, @Nullable String certificate, @Nullable String key) {
            return new Identity(token.isBlank() ? null : "Bearer " + token.strip(), certificate, key);
        }

        List<String> secrets() {
            String token = authorization == null ? null : authorization.substring(authorization.indexOf(' ') + 1);
            return Stream.of(token, key).filter(Objects::nonNull).toList();
        }

        @Override
        public String toString() {
            return "Identity";
        }
    }
}
