package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which of an Application's resources Argo CD's controller spares when it deletes the application with them. */
record DeletePolicy(JsonNode application, Server server) {
    private static final String OPTION = "Delete=";

    /** Before 3.4, only a resource's own option counts. */
    private static final Pattern WITHOUT_APPLICATION_OPTION = Pattern.compile("v?(2|3\\.[0-3])\\..*");

    /**
     * Why a resource stays, if it does.
     *
     * @param live a missing node where it cannot be read
     */
    Optional<String> spares(ResourceId id, JsonNode live) {
        if (id.kind().equals("CustomResourceDefinition") && id.group().equals("apiextensions.k8s.io")) {
            return Optional.of("Argo CD never deletes a CRD");
        }
        if (values(live, "helm.sh/resource-policy").anyMatch("keep"::equals)) {
            return Optional.of("it has helm.sh/resource-policy: keep");
        }
        return option(values(live, "argocd.argoproj.io/sync-options"))
                .map(own -> "it has " + own)
                .or(() -> applicationOption().map(shared -> "its application has " + shared))
                .filter(reason -> reason.endsWith(OPTION + "false"));
    }

    private Optional<String> applicationOption() {
        return option(Json.strings(application.at("/spec/syncPolicy/syncOptions")).stream())
                .filter(option ->
                        !WITHOUT_APPLICATION_OPTION.matcher(server.version()).matches());
    }

    private static Optional<String> option(Stream<String> options) {
        return options.filter(option -> option.startsWith(OPTION)).findFirst();
    }

    private static Stream<String> values(JsonNode live, String annotation) {
        return Stream.of(live.at("/metadata/annotations")
                        .path(annotation)
                        .asText()
                        .split(","))
                .map(String::strip);
    }
}
