package io.jenkins.plugins.gitopsapply.manifest;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The text of one input.
 *
 * @param name what messages call it: a file's path, or a step's argument
 * @param written whether a person wrote exactly these lines, so that their numbers mean something
 */
@Restricted(NoExternalUse.class)
public record InputText(String name, String content, boolean written) implements Serializable {
    public static InputText of(String name, String content) {
        return new InputText(name, content, true);
    }

    /** Text made from a step's arguments. */
    public static InputText generated(String name, Map<String, ?> manifest) {
        return new InputText(name, Json.write(manifest), false);
    }

    /** Reads UTF-8, or UTF-16 that starts with a byte order mark, as Windows tools save it. */
    public static InputText decode(String name, byte[] bytes) {
        var text = new StringWriter();
        try (var reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.transferTo(text);
        } catch (IOException e) {
            throw Failure.invalid(
                            name + ": this is not UTF-8 text, or UTF-16 text with a byte order mark.",
                            "Save the file as UTF-8.")
                    .causedBy(e);
        }
        return of(name, text.toString());
    }

    String location(int line) {
        return written ? name + ":" + line : name;
    }
}
