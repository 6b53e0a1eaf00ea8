package io.jenkins.plugins.gitopsapply.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;

/**
 * The text of one input.
 *
 * @param name what messages call it: a file's path, or a step's argument
 * @param written whether a person wrote these very lines, so that their numbers mean something
 */
public record InputText(String name, String content, boolean written) implements Serializable {
    public static InputText of(String name, String content) {
        return new InputText(name, content, true);
    }

    /** Text made from a step's arguments. */
    public static InputText generated(String name, Map<String, ?> manifest) {
        return new InputText(name, Json.write(manifest), false);
    }

    /** Reads UTF-8, or UTF-16 or UTF-32 as Windows tools save them. */
    public static InputText decode(String name, byte[] bytes) {
        var input = ByteBuffer.wrap(bytes);
        Charset charset = charset(bytes);
        try {
            return of(name, charset.newDecoder().decode(input).toString());
        } catch (CharacterCodingException e) {
            long line = 1
                    + new String(bytes, 0, input.position(), charset)
                            .chars()
                            .filter(c -> c == '\n')
                            .count();
            throw new Failure(name + ":" + line + ": this is not " + charset + " text.", "Save the file as UTF-8.");
        }
    }

    /** A manifest starts with a byte order mark or an ASCII character, so its first bytes tell the encoding. */
    private static Charset charset(byte[] bytes) {
        String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
        if (start.matches("0000....")) {
            return Charset.forName("UTF-32BE");
        }
        if (start.matches("....0000")) {
            return Charset.forName("UTF-32LE");
        }
        if (start.matches("(feff|00).*")) {
            return StandardCharsets.UTF_16BE;
        }
        return start.matches("(fffe|..00).*") ? StandardCharsets.UTF_16LE : UTF_8;
    }

    /** The content without byte order marks, for text that is not parsed as YAML. */
    public String withoutMarks() {
        return content.replace("\uFEFF", "");
    }

    String location(int line) {
        return written ? name + ":" + line : name;
    }
}
