package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * One value that a file is to have.
 *
 * @param document its position among the file's documents that are not empty
 * @param value null removes the key or item
 */
@Restricted(NoExternalUse.class)
public record Assignment(
        int document, KeyPath path, @Nullable ScalarValue value) {}
