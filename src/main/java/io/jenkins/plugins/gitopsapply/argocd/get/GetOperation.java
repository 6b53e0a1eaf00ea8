package io.jenkins.plugins.gitopsapply.argocd.get;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectLookup;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.kind.trust.ConfigMapEntryKind;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads live objects. */
@Restricted(NoExternalUse.class)
public record GetOperation(ArgoCdConnection connection, GetFilter filter, GetOutput output) implements Operation {
    @Override
    public List<String> secrets() {
        return connection.secrets();
    }

    @Override
    public Set<String> locks(RunContext context) {
        return Set.of();
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        List<ObjectKind> kinds = filter.kinds();
        Optional<ObjectTable> table = Optional.ofNullable(output.table()).map(ObjectTable::named);
        table.ifPresent(wanted -> check(wanted, kinds));
        PlanningContext planning = PlanningContext.start(
                new ArgoCdClient(connection, context),
                new ApplyOptions(Set.of(), DeployOptions.NONE, List.of(), null),
                new Problems());
        List<ObjectNode> found = Parallel.map(kinds, kind -> read(kind, planning)).stream()
                .flatMap(List::stream)
                .filter(filter::inProject)
                .toList();
        checkFound(found, kinds, planning);
        List<ObjectNode> kept = narrow(found, planning);
        return PreparedPlan.ofFindings(
                planning.server().url(),
                output.export()
                        ? kinds.stream()
                                .flatMap(kind -> export(kind, kept, planning).stream())
                                .toList()
                        : List.copyOf(kept),
                table.map(wanted -> wanted.of(kept, planning.server())).orElse(null));
    }

    private void check(ObjectTable table, List<ObjectKind> kinds) {
        String which = "The table \"" + output.table() + "\"";
        if (table != ObjectTable.STATUS
                && !kinds.stream().map(ObjectKind::name).allMatch(ArgoCdCrds.APPLICATION::equals)) {
            throw Failure.invalid(which + " is only for applications.", "Set " + argument("kind") + " to Application.");
        }
        if (table == ObjectTable.RESOURCES && filter.names().isEmpty()) {
            throw Failure.invalid(
                    which + " needs " + argument("name") + ": Argo CD leaves the resources' health out of a list.",
                    "Name the applications.");
        }
    }

    private List<ObjectNode> read(ObjectKind kind, PlanningContext planning) {
        if (filter.allKinds() && !ObjectKinds.reachable(kind, planning.client())) {
            return List.of();
        }
        if (filter.unowned() && kind.type(planning.schema()).isEmpty()) {
            if (filter.allKinds()) {
                return List.of();
            }
            throw Failure.invalid(
                    "A " + kind.name() + " never has an owner, so " + argument("unowned") + " cannot be used for it.",
                    "Leave it out.");
        }
        try {
            return new ObjectLookup(kind, filter.query(), planning).find();
        } catch (ApiError e) {
            if (!filter.allKinds() || !e.denied()) {
                throw e;
            }
            planning.context()
                    .log()
                    .warn("The kind " + kind.name() + " is left out. "
                            + e.explanation().cause());
            return List.of();
        }
    }

    /** A mistyped selector or project must not look like an empty server. */
    private void checkFound(List<ObjectNode> found, List<ObjectKind> kinds, PlanningContext planning) {
        String conditions = Stream.concat(
                        Stream.ofNullable(filter.selector()).map(selector -> "matches \"" + selector + "\""),
                        Stream.ofNullable(filter.project()).map(project -> "is in the project \"" + project + "\""))
                .collect(joining(" and "));
        if (found.isEmpty() && !conditions.isEmpty()) {
            throw new Failure(
                    "No " + (filter.allKinds() ? "object" : kinds.get(0).name()) + " that \""
                            + planning.server().user() + "\" can see " + conditions + ".",
                    "Check the spelling, and this credential's permissions.");
        }
    }

    private List<ObjectNode> narrow(List<ObjectNode> found, PlanningContext planning) {
        var generated = new GeneratedObjects(planning);
        if (filter.unowned()) {
            return found.stream()
                    .filter(object -> OwnershipRecord.ownerOf(object).isEmpty() && !generated.has(object))
                    .toList();
        }
        if (!output.export() || output.includeGenerated() || !filter.names().isEmpty()) {
            return found;
        }
        List<ObjectNode> kept =
                found.stream().filter(object -> !generated.has(object)).toList();
        if (kept.size() < found.size()) {
            planning.context()
                    .log()
                    .event("Left out " + (found.size() - kept.size())
                            + " that an ApplicationSet or a parent application manages. To export them too, set "
                            + argument("includeGenerated") + ".");
        }
        return kept;
    }

    private List<JsonNode> export(ObjectKind kind, List<ObjectNode> found, PlanningContext planning) {
        List<JsonNode> manifests;
        try {
            manifests = found.stream()
                    .filter(live -> Json.text(live, "/kind").equals(kind.name()))
                    .<JsonNode>map(live -> kind.export(live.deepCopy(), planning))
                    .toList();
        } catch (Failure e) {
            if (!filter.allKinds() || e.explanation().code() != ErrorCode.INVALID_INPUT) {
                throw e;
            }
            planning.context().log().warn(e.explanation().line());
            return List.of();
        }
        manifests.forEach(manifest -> warnOfMasks(manifest, planning.context()));
        return kind instanceof ConfigMapEntryKind ? ConfigMapEntryKind.inOneConfigMap(manifests) : manifests;
    }

    /** An apply refuses the mask, but kubectl would write it over the secret. */
    private static void warnOfMasks(JsonNode manifest, RunContext context) {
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
}
