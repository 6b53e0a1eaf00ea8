package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.Type;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.List;

/** A kind of object that can be declared. A new kind is one of these, and a line in {@link Kinds}. */
public interface Kind {
    /** What plans call it. */
    String name();

    default boolean describes(Document document) {
        return document.kind().equals(name());
    }

    /** The type that ignore paths must fit. */
    Type type(Schema schema);

    /** Tidies a document and reports all that is wrong with it. To destroy, only its identity must be right. */
    void check(Document document, Planning planning);

    Subject subject(Document document, Server server);

    /** Observes the objects, with as few calls as it can, and decides what to do with each. It writes nothing. */
    List<Decision> plan(List<Document> documents, Planning planning);
}
