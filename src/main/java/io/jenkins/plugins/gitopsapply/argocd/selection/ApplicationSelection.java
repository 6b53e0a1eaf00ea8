package io.jenkins.plugins.gitopsapply.argocd.selection;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Applications, by name or by label.
 *
 * @param names each may start with a namespace and a slash
 * @param selector a Kubernetes label selector
 */
@Restricted(NoExternalUse.class)
public record ApplicationSelection(
        List<String> names, @Nullable String selector) implements Serializable {
    public ApplicationSelection {
        names = names.stream().distinct().toList();
        if (names.stream().anyMatch(name -> !name.matches("([^\\s/]+/)?[^\\s/]+"))
                || (selector != null && selector.isBlank())) {
            throw Failure.invalid(
                    argument("name") + " or " + argument("selector") + " is blank or malformed.",
                    "Check where its value comes from.");
        }
        if (names.isEmpty() == (selector == null)) {
            throw Failure.invalid(
                    names.isEmpty()
                            ? "No application is named."
                            : argument("name") + " cannot be used with " + argument("selector") + ".",
                    "Pass either " + argument("name") + " or " + argument("selector") + ".");
        }
    }

    /** The live objects, of which there is at least one. */
    public List<JsonNode> find(ArgoCdClient client, ServerInfo server) {
        List<JsonNode> found = selector == null
                ? Parallel.map(names, name -> named(name, client, server)).stream()
                        .distinct()
                        .toList()
                : matching(selector, client, server);
        found.forEach(application -> ApplicationFinder.learnSecrets(
                application, application, client.context().secrets()));
        return found;
    }

    /** Those that exist now, also if they are being deleted. There may be none. */
    public List<JsonNode> findExisting(ArgoCdClient client, ServerInfo server) {
        return selector == null
                ? Parallel.map(
                                names,
                                name -> ApplicationFinder.named(name, server, client)
                                        .toList())
                        .stream()
                        .flatMap(List::stream)
                        .toList()
                : list(selector, client).toList();
    }

    private static Stream<JsonNode> list(String selector, ArgoCdClient client) {
        return Json.items(
                client.get("list applications", ApiRoute.to("applications").with("selector", selector))
                        .path("items"));
    }

    private static JsonNode named(String name, ArgoCdClient client, ServerInfo server) {

        JsonNode application = ApplicationFinder.named(name, server, client)
                .findFirst()
                .orElseThrow(() -> new Failure(
                        "Application \"" + name + "\" does not exist, or is hidden from \"" + server.user() + "\".",
                        "Check the name, and that this credential may get it."));
        if (Metadata.terminating(application)) {
            throw new Failure("Application \"" + name + "\" is being deleted.", "Apply it again once it is gone.");
        }
        return application;
    }

    private static List<JsonNode> matching(String selector, ArgoCdClient client, ServerInfo server) {
        List<JsonNode> found = list(selector, client)
                .filter(application -> !Metadata.terminating(application))
                .toList();
        if (found.isEmpty()) {
            throw new Failure(
                    argument("selector") + " \"" + selector + "\" matches no application that \"" + server.user()
                            + "\" can see.",
                    "Check the labels, and this credential's permissions.");
        }
        return found;
    }
}
