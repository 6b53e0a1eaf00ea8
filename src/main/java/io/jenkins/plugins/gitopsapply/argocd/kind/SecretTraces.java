package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.plan.Redaction;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Masks a live object. Its status repeats the spec's sources, those of earlier deploys too, and may quote their values.
 *
 * @param paths the {@link Leaves} that secret variables went into
 */
record SecretTraces(Set<String> paths, Secrets secrets) {
    private static final Pattern SOURCE = Pattern.compile("^/spec/sources?(/\\d+|\\[name=[^\\]]*])?");

    ObjectNode maskIn(ObjectNode object) {
        List<String> endings = paths.stream()
                .map(path -> SOURCE.matcher(path).replaceFirst(""))
                .toList();
        Set<String> everywhere = Leaves.of(object).keySet().stream()
                .filter(leaf -> endings.stream().anyMatch(leaf::endsWith))
                .collect(Collectors.toSet());
        ObjectNode masked = (ObjectNode) Redaction.of(object, secrets, everywhere);
        Stream.of("status", "operation")
                .filter(masked::has)
                .forEach(key -> masked.set(key, Json.mapText(masked.path(key), secrets::mask)));
        return masked;
    }
}
