package io.jenkins.plugins.gitopsapply.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where a value came from.
 *
 * @param spelling a scalar as it was written, before it was given a type
 * @param unreplaced the text around the variables that were given
 * @param substituted whether a variable made it, so that its type is still open
 * @param secret whether a secret variable is part of it
 * @param json a JSON object written as text, with its variables replaced after parsing; else a missing node
 */
@Restricted(NoExternalUse.class)
public record SourceLocation(
        int line, String spelling, String unreplaced, boolean substituted, boolean secret, JsonNode json) {
    static SourceLocation at(int line) {
        return new SourceLocation(line, "", "", false, false, MissingNode.getInstance());
    }

    SourceLocation asSecret() {
        return new SourceLocation(line, spelling, unreplaced, substituted, true, json);
    }
}
