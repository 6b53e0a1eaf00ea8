package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Optional;

/**
 * The field of a GitRepository's {@code spec.ref} that Flux goes by.
 *
 * @param field such as {@code tag}
 */
record FollowedRef(String field, String value) {
    private static final String BRANCH = "branch";
    private static final String NAME = "name";
    private static final List<String> STRONGEST_FIRST = List.of("commit", NAME, "semver", "tag", BRANCH);

    static FollowedRef of(JsonNode source) {
        return STRONGEST_FIRST.stream()
                .map(field -> new FollowedRef(field, Json.text(source, "/spec/ref/" + field)))
                .filter(ref -> !ref.value.isEmpty())
                .findFirst()
                .orElse(new FollowedRef(BRANCH, "master"));
    }

    boolean followsABranch() {
        return field.equals(BRANCH) || (field.equals(NAME) && value.startsWith("refs/heads/"));
    }

    boolean isBranch(String branch) {
        return branch().equals(Optional.of(branch));
    }

    /** Empty where it follows a tag, a version range or a fixed commit. */
    Optional<String> branch() {
        return followsABranch()
                ? Optional.of(field.equals(NAME) ? value.substring("refs/heads/".length()) : value)
                : Optional.empty();
    }

    String path() {
        return "spec.ref." + field;
    }
}
