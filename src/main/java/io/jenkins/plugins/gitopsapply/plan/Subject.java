package io.jenkins.plugins.gitopsapply.plan;

import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The identity of an object. */
@Restricted(NoExternalUse.class)
public record Subject(String kind, String name, @Nullable String namespace) implements Serializable {
    public String qualifiedName() {
        return namespace == null ? name : namespace + "/" + name;
    }

    public Subject masked(Secrets secrets) {
        return new Subject(kind, secrets.maskName(name), namespace == null ? null : secrets.maskName(namespace));
    }

    @Override
    public String toString() {
        return kind + " \"" + qualifiedName() + "\"";
    }
}
