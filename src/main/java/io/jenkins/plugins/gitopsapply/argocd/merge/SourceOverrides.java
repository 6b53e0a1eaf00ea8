package io.jenkins.plugins.gitopsapply.argocd.merge;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The short forms of the commonest merges.
 *
 * @param images Kustomize images, such as {@code nginx:1.27} or {@code web=registry.example.com/web@sha256:…}
 * @param sourceName which of several sources is meant
 */
@Restricted(NoExternalUse.class)
public record SourceOverrides(
        List<String> images,
        Map<String, String> helmParameters,
        @Nullable String revision,
        @Nullable String sourceName) {
    /** The part that says what to run ends in a tag or a digest, unless it replaces the name. */
    private static final Pattern IMAGE =
            Pattern.compile("(?:[^\\s=]+=[^\\s=]*[^\\s=:@]|[^\\s=]+:[^\\s=:/]+)(?<!:null)");

    public SourceOverrides {
        images = List.copyOf(images);
        helmParameters = Collections.unmodifiableMap(new TreeMap<>(helmParameters));
        for (String image : images) {
            if (!IMAGE.matcher(image).matches()) {
                throw Failure.invalid(
                        argument("image") + " \"" + image + "\" has no tag or digest.",
                        "Write it like nginx:1.27 or web=registry.example.com/web:1.4, and check any variable in it.");
            }
        }
        helmParameters.forEach((name, value) -> requireText(
                "The entry \"" + name + "\" of " + argument("helmParameters"), name.isBlank() ? name : value));
        Optional.ofNullable(revision).ifPresent(text -> requireText(argument("revision"), text));
        Optional.ofNullable(sourceName).ifPresent(text -> requireText(argument("sourceName"), text));
    }

    private static void requireText(String what, @Nullable String text) {
        if (text == null || text.isBlank()) {
            throw Failure.invalid(what + " is blank.", "Check where its value comes from.");
        }
    }

    public boolean isEmpty() {
        return images.isEmpty() && helmParameters.isEmpty() && revision == null && sourceName == null;
    }

    /**
     * The partial manifest that they stand for.
     *
     * @param origin what messages call it
     * @param application a name, which may start with a namespace and a slash
     */
    public InputText manifest(String origin, String application) {
        ObjectNode manifest = Json.object().put("kind", ArgoCdCrds.APPLICATION);
        int slash = application.indexOf('/');
        ObjectNode metadata = manifest.putObject("metadata").put("name", application.substring(slash + 1));
        if (slash >= 0) {
            metadata.put("namespace", application.substring(0, slash));
        }
        ObjectNode source = manifest.putObject("spec").putObject("source");
        Optional.ofNullable(sourceName).ifPresent(name -> source.put("name", name));
        Optional.ofNullable(revision).ifPresent(text -> source.put("targetRevision", text.strip()));
        images.forEach(image -> source.withObjectProperty("kustomize")
                .withArrayProperty("images")
                .add(image));
        helmParameters.forEach((name, value) -> source.withObjectProperty("helm")
                .withArrayProperty("parameters")
                .addObject()
                .put("name", name)
                .put("value", value));
        return new InputText(origin, Json.write(manifest), false);
    }
}
