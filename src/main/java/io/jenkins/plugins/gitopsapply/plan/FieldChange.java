package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.databind.JsonNode;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One difference, at a JSON pointer. A side that has no value is null. */
@Restricted(NoExternalUse.class)
public record FieldChange(String path, JsonNode before, JsonNode after) {}
