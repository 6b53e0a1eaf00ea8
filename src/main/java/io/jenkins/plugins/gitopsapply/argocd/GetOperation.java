package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kind;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.Lookup;
import io.jenkins.plugins.gitopsapply.argocd.kind.Planning;
import io.jenkins.plugins.gitopsapply.argocd.kind.Query;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Look;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects of one kind. With neither names nor a selector, it reads all.
 *
 * @param export whether to give manifests that can be applied, in place of spec and status
 */
public record GetOperation(
        Connection connection,
        String kind,
        List<String> names,
        @Nullable String selector,
        boolean export) implements Operation {
    public GetOperation {
        names = List.copyOf(names);
        if (names.stream().anyMatch(String::isBlank) || (selector != null && selector.isBlank())) {
            throw new Failure("A name or the selector is blank.", "Check where its value comes from.");
        }
        if (!names.isEmpty() && selector != null) {
            throw new Failure("Both names and a selector were given.", "Give one or the other.");
        }
    }

    @Override
    public List<String> secrets() {
        return connection.secrets();
    }

    @Override
    public Set<String> claims(Context context) {
        return Set.of();
    }

    @Override
    public Proposal plan(Context context) {
        Kind wanted = Kinds.named(kind);
        var query = new Query(names, new LabelSelector(requireNonNullElse(selector, "")));
        Planning planning = Planning.start(
                new Client(connection, context), new Settings(Set.of(), List.of(), null, null), new Problems());
        List<JsonNode> found = new Lookup(wanted, query, planning).find(export);
        if (export) {
            found.forEach(manifest -> warnOfMasks(manifest, context));
        }
        return Proposal.ofFindings(planning.server().url(), found);
    }

    /** An apply refuses the mask, but kubectl would write it over the secret. */
    private static void warnOfMasks(JsonNode manifest, Context context) {
        String paths = Json.scalars(manifest).entrySet().stream()
                .filter(scalar -> scalar.getValue().asText().contains(Secrets.MASK))
                .map(scalar -> Document.dotted(scalar.getKey()))
                .collect(joining(", "));
        if (!paths.isEmpty()) {
            context.log()
                    .warn("The export of " + Json.text(manifest, "/kind") + " \""
                            + Json.text(manifest, "/metadata/name") + "\" has " + Secrets.MASK + " in " + paths
                            + ". Put a secret variable or the real value there before you apply it.");
        }
    }

    @Override
    public Look look(JsonNode pending, Context context) {
        return new Look(pending, List.of());
    }
}
