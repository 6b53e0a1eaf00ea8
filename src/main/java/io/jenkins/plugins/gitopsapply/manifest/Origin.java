package io.jenkins.plugins.gitopsapply.manifest;

/**
 * Where a value came from.
 *
 * @param spelling a scalar as it was written, before it was given a type
 * @param substituted whether a variable made it, so that its type is still open
 * @param secret whether a secret variable is part of it
 */
public record Origin(int line, String spelling, boolean substituted, boolean secret) {
    static Origin at(int line) {
        return new Origin(line, "", false, false);
    }
}
