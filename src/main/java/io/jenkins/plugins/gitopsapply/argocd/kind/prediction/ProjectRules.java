package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositorySecretKind;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a project permits, judged as Argo CD's {@code app_project_types.go} does.
 *
 * @param sourceRepos its own, those of its global projects, and its scoped repositories
 * @param destinations its own, those of its global projects, and its scoped clusters
 */
record ProjectRules(JsonNode spec, List<String> sourceRepos, List<JsonNode> destinations) {
    /** Go's URL parser refuses or escapes these, after which a pattern matches no URL. */
    private static final Pattern NOT_A_URL = Pattern.compile("[{}\\\\]|://[^/]*:\\d*\\*[^/@]*(/|$)");

    /**
     * @param repositories the URLs of those that are scoped to it
     * @param clusters those that are scoped to it
     */
    static ProjectRules of(
            JsonNode project, List<JsonNode> globals, List<String> repositories, List<KnownCluster> clusters) {
        List<JsonNode> all = Stream.concat(Stream.of(project), globals.stream()).toList();
        Stream<JsonNode> scoped = clusters.stream()
                .flatMap(cluster -> (cluster.namespaces().isEmpty() ? List.of("*") : cluster.namespaces())
                        .stream()
                                .map(namespace -> Json.object()
                                        .put("server", cluster.server())
                                        .put("namespace", namespace)));
        return new ProjectRules(
                project.path("spec"),
                Stream.concat(
                                all.stream().flatMap(each -> Json.strings(each.at("/spec/sourceRepos")).stream()),
                                repositories.stream())
                        .toList(),
                Stream.concat(all.stream().flatMap(each -> Json.items(each.at("/spec/destinations"))), scoped)
                        .toList());
    }

    boolean permitsSource(String repoUrl) {
        String url = RepositorySecretKind.normalizeUrl(repoUrl);
        boolean permitted = false;
        for (String pattern : sourceRepos) {
            String glob = RepositorySecretKind.normalizeUrl(denies(pattern) ? pattern.substring(1) : pattern);
            boolean found =
                    pattern.equals("*") || (!NOT_A_URL.matcher(glob).find() && ProjectGlob.matches(glob, url, true));
            if (found && denies(pattern)) {
                return false;
            }
            permitted |= found || denies(pattern);
        }
        return permitted;
    }

    /** Of a cluster that this credential cannot see, the name or the server is empty, and is taken to be permitted. */
    boolean permitsDestination(KnownCluster cluster, String namespace) {
        boolean permitted = false;
        for (JsonNode rule : destinations) {
            String name = Json.text(rule, "/name");
            String server = Json.text(rule, "/server");
            String namespaces = Json.text(rule, "/namespace");
            boolean nameMatches = cluster.name().isEmpty() ? !name.isEmpty() : matches(name, cluster.name());
            boolean serverMatches = cluster.server().isEmpty() ? !server.isEmpty() : matches(server, cluster.server());
            boolean namespaceMatches = matches(namespaces, namespace);
            boolean serverSurelyMatches = cluster.server().isEmpty() ? server.equals("*") : serverMatches;
            if ((nameMatches || serverMatches) && namespaceMatches) {
                permitted = true;
            } else if ((!nameMatches && denies(name))
                    || (!serverMatches && denies(server) && namespaceMatches)
                    || (!namespaceMatches && denies(namespaces) && serverSurelyMatches)) {
                return false;
            }
        }
        return permitted;
    }

    boolean permitsOnlyScopedClusters() {
        return spec.path("permitOnlyProjectScopedClusters").asBoolean();
    }

    /** For an Application outside Argo CD's own namespace. */
    boolean permitsApplicationsIn(String namespace) {
        return Json.strings(spec.path("sourceNamespaces")).stream()
                .anyMatch(pattern -> pattern.matches("/.*/")
                        ? ProjectGlob.matchesRegex(pattern.substring(1, pattern.length() - 1), namespace)
                        : ProjectGlob.matches(pattern, namespace, false));
    }

    private static boolean matches(String pattern, String text) {
        return denies(pattern)
                ? !ProjectGlob.matches(pattern.substring(1), text, false)
                : ProjectGlob.matches(pattern, text, false);
    }

    private static boolean denies(String pattern) {
        return pattern.startsWith("!");
    }
}
