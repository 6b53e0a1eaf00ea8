package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A kind of object that can be declared. A new kind is one of these, and a line in {@link ObjectKinds}. Whatever form its
 * manifests have, an object of it is a tree of {@code metadata}, {@code spec} and, when live, {@code status}.
 */
@Restricted(NoExternalUse.class)
public interface ObjectKind {
    /** What plans call it. */
    String name();

    /** How a manifest of it is recognised, starting with the manifest's own kind. */
    default String form() {
        return name();
    }

    default boolean describes(Document document) {
        return document.kind().equals(name());
    }

    /** The type that ignore paths must fit. A kind without one has no metadata on the server, and so no owner either. */
    Optional<SchemaType> type(Schema schema);

    /**
     * Reports all that is wrong with a manifest, and gives the objects that it declares. To destroy, only their identity
     * must be right.
     */
    List<Document> check(Document manifest, PlanningContext planning);

    Subject subject(Document document, ServerInfo server);

    /** Reads the objects, with as few calls as it can, and decides what to do with each. It writes nothing. */
    List<PlannedChange> plan(List<Document> documents, PlanningContext planning);

    /** Makes those checks of {@link #plan} that need no live object. */
    default void checkOffline(List<Document> documents, PlanningContext planning) {
        documents.forEach(document -> new DeclaredObject(
                        document, subject(document, planning.server()), SpecNormalizer::withoutZeros, planning)
                .checkValues(MissingNode.getInstance(), document.tree(), false));
    }

    /** The live objects that the query asks for, and perhaps more. */
    List<ObjectNode> list(ObjectQuery query, PlanningContext planning);

    /** A manifest that declares a live object, without what the server added. */
    ObjectNode export(ObjectNode live, PlanningContext planning);
}
