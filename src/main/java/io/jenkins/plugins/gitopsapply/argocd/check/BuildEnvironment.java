package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where Argo CD replaces variables of its own in an Application or a set's template. There it removes any other.
 *
 * @param object an Application or an ApplicationSet
 */
record BuildEnvironment(JsonNode object) {
    private static final Set<String> NAMES = Set.of(
            "ARGOCD_APP_NAME",
            "ARGOCD_APP_NAMESPACE",
            "ARGOCD_APP_PROJECT_NAME",
            "ARGOCD_APP_REVISION",
            "ARGOCD_APP_REVISION_SHORT",
            "ARGOCD_APP_REVISION_SHORT_8",
            "ARGOCD_APP_SOURCE_PATH",
            "ARGOCD_APP_SOURCE_REPO_URL",
            "ARGOCD_APP_SOURCE_TARGET_REVISION");
    private static final Set<String> PLUGIN_NAMES = Set.of("KUBE_VERSION", "KUBE_API_VERSIONS");

    private static final String GENERATOR = "(?:/generators/\\d+/\\w+)";
    private static final Pattern FIELD = Pattern.compile("(?<source>/spec(?:" + GENERATOR + "*/template/spec)?"
            + "/(?:source|sources/\\d+|sourceHydrator/drySource))/(?:"
            + "(?<file>helm/valueFiles/\\d+|helm/fileParameters/\\d+/path)"
            + "|(?<plugin>plugin/env/\\d+/value)"
            + "|(?<annotation>kustomize/commonAnnotations/[^/]+)"
            + "|helm/parameters/\\d+/value|kustomize/images/\\d+|kustomize/commonLabels/[^/]+"
            + "|directory/jsonnet/(?:extVars|tlas)/\\d+/value)");
    private static final Pattern GENERATED_PARAMETER =
            Pattern.compile("/spec" + GENERATOR + "+/(?:elements/\\d+|values)(?:/[^/]+)*/([^/]+)");
    /** What Go's {@code os.Expand} takes for a variable, or drops as a broken one. */
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{([^}]*+)}|(\\{|[*#$@!?\\d-]|\\w++))");

    private static final Pattern TEMPLATE = Pattern.compile("(?s)\\{\\{(?!\\{).*?}}");

    /** Whether Argo CD replaces variables in the value at a JSON pointer, or where a set's template puts that. */
    boolean appliesTo(String pointer) {
        Matcher parameter = GENERATED_PARAMETER.matcher(pointer);
        if (!parameter.matches()) {
            return isField(pointer);
        }
        Pattern use = Pattern.compile("\\{\\{[^}]*(?<![\\w-])" + Pattern.quote(parameter.group(1)) + "(?![\\w-])");
        return Json.scalars(object).entrySet().stream()
                .anyMatch(scalar -> use.matcher(scalar.getValue().asText()).find() && isField(scalar.getKey()));
    }

    private boolean isField(String pointer) {
        Matcher field = FIELD.matcher(pointer);
        return field.matches()
                && (field.group("annotation") == null
                        || object.at(field.group("source") + "/kustomize/commonAnnotationsEnvsubst")
                                .asBoolean());
    }

    /** The parts, such as {@code $TAG}, that Argo CD would remove from a value to which this applies. */
    List<String> removedFrom(String pointer) {
        Matcher field = FIELD.matcher(pointer);
        boolean plugin = field.matches() && field.group("plugin") != null;
        String text = Json.text(object, pointer);
        if (field.matches() && field.group("file") != null) {
            text = withoutSourceRef(text);
        }
        if (object.path("spec").has("template")) {
            text = TEMPLATE.matcher(text).replaceAll(" ");
        }
        return VARIABLE.matcher(text)
                .results()
                .filter(variable -> {
                    String name = variable.group(variable.group(1) == null ? 2 : 1);
                    return !name.equals("$") && !NAMES.contains(name) && !(plugin && PLUGIN_NAMES.contains(name));
                })
                .map(MatchResult::group)
                .toList();
    }

    /** A file's path may begin with the {@code ref} of another source, which a set's patch may also add. */
    private String withoutSourceRef(String path) {
        String first = path.split("/", -1)[0];
        boolean ref = first.matches("\\$[\\w-]+")
                && (object.path("spec").has("templatePatch")
                        || object.findValuesAsText("ref").stream()
                                .anyMatch(name -> first.equals("$" + name) || name.contains("{{")));
        return ref ? path.substring(first.length()) : path;
    }
}
