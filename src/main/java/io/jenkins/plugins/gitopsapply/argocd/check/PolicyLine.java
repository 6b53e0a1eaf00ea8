package io.jenkins.plugins.gitopsapply.argocd.check;

import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of a project role's RBAC policy: {@code p, proj:PROJECT:ROLE, RESOURCE, ACTION, PROJECT/OBJECT, EFFECT}. */
final class PolicyLine {
    private static final Set<String> RESOURCES =
            Set.of("applications", "applicationsets", "repositories", "clusters", "logs", "exec");
    private static final Set<String> ACTIONS = Set.of("get", "create", "update", "delete", "sync", "override", "*");
    private static final Pattern SUB_ACTION = Pattern.compile("(action|update|delete)/");

    private PolicyLine() {}

    /** What is wrong with it, as the rest of a sentence, with the remedy. */
    static Optional<String> problem(String line, String project, String role) {
        List<String> parts = Stream.of(line.split(",", -1))
                .map(part -> part.replaceAll("^ +| +$", ""))
                .toList();
        String subject = "proj:" + project + ":" + role;
        if (parts.size() != 6 || !line.matches("p,[^\"\\r\\n]*")) {
            return Optional.of("is not a policy line. Write six parts, like \"p, " + subject + ", applications, get, "
                    + project + "/*, allow\".");
        }
        if (!parts.get(1).equals(subject)) {
            return Optional.of("is for \"" + parts.get(1) + "\". Its second part must be " + subject + ".");
        }
        if (!RESOURCES.contains(parts.get(2))) {
            return Optional.of("has the unknown resource \"" + parts.get(2) + "\". "
                    + NameSuggestions.suggest(parts.get(2), RESOURCES));
        }
        if (!ACTIONS.contains(parts.get(3)) && !SUB_ACTION.matcher(parts.get(3)).find()) {
            return Optional.of("has the unknown action \"" + parts.get(3) + "\". "
                    + NameSuggestions.suggest(parts.get(3), ACTIONS));
        }
        if (!parts.get(4).matches(Pattern.quote(project) + "(/[-\\w.*]+){1,2}")) {
            return Optional.of("has the object \"" + parts.get(4) + "\". Write " + project + "/NAME or " + project
                    + "/NAMESPACE/NAME, where * is any name.");
        }
        return parts.get(5).matches("allow|deny")
                ? Optional.empty()
                : Optional.of("has the effect \"" + parts.get(5) + "\". Write allow or deny.");
    }
}
