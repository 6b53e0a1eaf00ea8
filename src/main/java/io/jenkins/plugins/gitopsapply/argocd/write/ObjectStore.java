package io.jenkins.plugins.gitopsapply.argocd.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.VersionWatch;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads, writes and watches one object that exists. */
@Restricted(NoExternalUse.class)
public sealed interface ObjectStore permits ApplicationStore, ApplicationSetStore {
    Subject subject();

    /** One attempt. A missing node where it is gone. */
    JsonNode read();

    /**
     * One attempt, with the strongest guard there is against a change since {@code live} was read.
     *
     * @param repair whether it only restores what Argo CD has accepted before
     * @return the object as it was saved
     */
    JsonNode write(JsonNode live, ObjectNode object, boolean repair);

    VersionWatch watch();
}
