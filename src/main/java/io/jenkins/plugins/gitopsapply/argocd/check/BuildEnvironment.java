package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

    private static final Pattern SOURCE_REF = Pattern.compile("\\$([\\w-]+)/");

    private static final Pattern TEMPLATE = Pattern.compile("(?s)\\{\\{(?!\\{).*?}}");

    /** Whether Argo CD replaces variables in the value at a JSON pointer, or where a set's template puts that. */
    boolean appliesTo(String pointer) {
        return !fields(pointer).isEmpty();
    }

    /** The fields with variables in which a value ends up: its own, or those that use a generator's parameter. */
    private List<Matcher> fields(String pointer) {
        Matcher parameter = GENERATED_PARAMETER.matcher(pointer);
        Stream<String> targets = Stream.of(pointer);
        if (parameter.matches()) {
            Pattern use = Pattern.compile("\\{\\{[^}]*(?<![\\w-])" + Pattern.quote(parameter.group(1)) + "(?![\\w-])");
            targets = Json.scalars(object).entrySet().stream()
                    .filter(scalar -> use.matcher(scalar.getValue().asText()).find())
                    .map(Map.Entry::getKey);
        }
        return targets.map(FIELD::matcher).filter(this::hasVariables).toList();
    }

    private boolean hasVariables(Matcher field) {
        return field.matches()
                && (field.group("annotation") == null
                        || object.at(field.group("source") + "/kustomize/commonAnnotationsEnvsubst")
                                .asBoolean());
    }

    /** The parts, such as {@code $TAG}, that Argo CD would remove from a value to which this applies. */
    List<String> removedFrom(String pointer) {
        boolean plugin = fields(pointer).stream().allMatch(field -> field.group("plugin") != null);
        String text = Json.text(object, pointer);
        if (sourceRef(pointer).filter(this::hasSource).isPresent()
                || unknownSourceRef(pointer).isPresent()) {
            text = text.substring(text.indexOf('/'));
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

    /**
     * The {@code values} of a file's path {@code $values/a.yaml}, if no source has that {@code ref}. With one source, Argo CD
     * then reads {@code /a.yaml}, from the root of that source's repository. A name in capitals is taken for a variable.
     */
    Optional<String> unknownSourceRef(String pointer) {
        return sourceRef(pointer).filter(name -> !hasSource(name) && !name.equals(name.toUpperCase(Locale.ROOT)));
    }

    private Optional<String> sourceRef(String pointer) {
        Matcher ref = SOURCE_REF.matcher(Json.text(object, pointer));
        return ref.lookingAt() && fields(pointer).stream().allMatch(field -> field.group("file") != null)
                ? Optional.of(ref.group(1))
                : Optional.empty();
    }

    /** A set's template or its patch may make up the {@code ref}. */
    private boolean hasSource(String ref) {
        return object.path("spec").has("templatePatch")
                || object.findValuesAsText("ref").stream().anyMatch(name -> name.equals(ref) || name.contains("{{"));
    }
}
