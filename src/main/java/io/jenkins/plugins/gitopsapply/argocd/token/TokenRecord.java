package io.jenkins.plugins.gitopsapply.argocd.token;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What Argo CD keeps of a token, none of which is secret. Times are in seconds since 1970.
 *
 * @param expiresAt zero for never
 */
@Restricted(NoExternalUse.class)
public record TokenRecord(String id, long issuedAt, long expiresAt) implements Serializable {
    static TokenRecord of(JsonNode token, String id, String issuedAt, String expiresAt) {
        return new TokenRecord(
                token.path(id).asText(),
                token.path(issuedAt).asLong(),
                token.path(expiresAt).asLong());
    }

    /** Its public form: {@code id}, {@code issuedAt} and, unless it lasts for ever, {@code expiresAt}. */
    public Map<String, Object> describe() {
        var description = new LinkedHashMap<String, Object>();
        description.put("id", id);
        description.put("issuedAt", Instant.ofEpochSecond(issuedAt).toString());
        if (expiresAt != 0) {
            description.put("expiresAt", Instant.ofEpochSecond(expiresAt).toString());
        }
        return description;
    }

    boolean expired(Instant now) {
        return expiresAt != 0 && expiresAt <= now.getEpochSecond();
    }

    /** Such as "expires at 2027-01-01T00:00:00Z". */
    public String expiry() {
        return expiresAt == 0 ? "never expires" : "expires at " + Instant.ofEpochSecond(expiresAt);
    }
}
