package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import org.jspecify.annotations.Nullable;

/**
 * One value that a file is to have.
 *
 * @param document its position among the file's documents that are not empty
 * @param value null removes the key or item
 */
public record Assignment(
        int document, KeyPath path, @Nullable ScalarValue value) {}
