package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.report.Progress;

/** Something to wait for. It holds no secret, and is stored as JSON while a Pipeline waits. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Deploy.class, name = "deploy"),
    @JsonSubTypes.Type(value = Deletion.class, name = "deletion")
})
public sealed interface Watch permits Deploy, Deletion {
    Seen look(Client client);

    /** @param next what to look at next time, if it is still waiting */
    record Seen(Watch next, Progress progress) {}
}
