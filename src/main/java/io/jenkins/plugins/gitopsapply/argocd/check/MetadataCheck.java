package io.jenkins.plugins.gitopsapply.argocd.check;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import java.util.List;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The rules that Kubernetes has for any object's names, labels and annotations. */
@Restricted(NoExternalUse.class)
public record MetadataCheck(Document document, Problems problems) {
    private static final String NAME_PART = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
    private static final Pattern NAMESPACE = Pattern.compile(Metadata.DNS_LABEL);
    private static final Pattern NAME = Pattern.compile("(?=.{1,253}$)" + NAME_PART + "(?:\\." + NAME_PART + ")*");
    private static final String WORD = "[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?";
    private static final Pattern KEY = Pattern.compile("(?:[a-z0-9][-a-z0-9.]{0,252}/)?" + WORD);
    private static final Pattern LABEL_VALUE = Pattern.compile("(?:" + WORD + ")?");

    public void checkIdentity() {
        if (document.name().isBlank()) {
            problems.add(
                    document,
                    "/metadata/name",
                    "metadata.name is blank. Give it a name; if that comes from a variable, check its value.");
        } else if (!NAME.matcher(document.name()).matches()) {
            problems.add(
                    document,
                    "/metadata/name",
                    "this is not a valid name. Use at most 253 lower-case letters, digits, \"-\" and \".\", with a letter or digit at each end.");
        }
        checkNamespace("/metadata/namespace");
    }

    void checkNamespace(String pointer) {
        String namespace = Json.text(document.tree(), pointer);
        if (!namespace.isEmpty() && !NAMESPACE.matcher(namespace).matches()) {
            problems.addAbout(
                    document,
                    pointer,
                    "\"" + namespace
                            + "\" is not a valid namespace. Use at most 63 lower-case letters, digits and \"-\".");
        }
    }

    public void checkLabelsAndAnnotations() {
        for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
            document.tree().at(map).properties().forEach(entry -> {
                String pointer = Json.pointer(map, entry.getKey());
                if (!KEY.matcher(entry.getKey()).matches()) {
                    problems.add(
                            document,
                            pointer,
                            "\"" + entry.getKey()
                                    + "\" is not a valid key. Use an optional domain and \"/\", then at most 63 letters, digits, \"-\", \"_\" and \".\".");
                } else if (map.endsWith("labels")
                        && !LABEL_VALUE.matcher(entry.getValue().asText()).matches()) {
                    problems.add(
                            document,
                            pointer,
                            "the value of the label " + entry.getKey()
                                    + " is not valid. Use at most 63 letters, digits, \"-\", \"_\" and \".\", or make it an annotation.");
                }
            });
        }
    }
}
