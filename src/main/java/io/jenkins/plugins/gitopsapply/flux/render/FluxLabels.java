package io.jenkins.plugins.gitopsapply.flux.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The labels by which Flux's objects are known. */
@Restricted(NoExternalUse.class)
public final class FluxLabels {
    public static final String INSTANCE = "app.kubernetes.io/instance";
    public static final String PART_OF = "app.kubernetes.io/part-of";
    public static final String VERSION = "app.kubernetes.io/version";
    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    public static final String COMPONENT = "app.kubernetes.io/component";

    private FluxLabels() {}

    /** Empty where the object has no such label. */
    public static String of(JsonNode object, String label) {
        return Json.text(object, Json.pointer("/metadata/labels", label));
    }
}
