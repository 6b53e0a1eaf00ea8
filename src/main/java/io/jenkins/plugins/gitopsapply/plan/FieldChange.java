package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.databind.JsonNode;

/** One difference, at a JSON pointer. A side that has no value is null. */
public record FieldChange(String path, JsonNode before, JsonNode after) {}
