package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.manifest.PlainScalar;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A value to write.
 *
 * @param text without quotes and escapes
 * @param value what a parser must make of it
 * @param spelling how it is to be written, if that is known and still means the same
 */
@Restricted(NoExternalUse.class)
public record ScalarValue(
        String text, JsonNode value, @Nullable String spelling) {
    public static ScalarValue text(String text) {
        return new ScalarValue(text, TextNode.valueOf(text), null);
    }

    /** A number, a boolean or null, if the text is one without quotes. */
    public static ScalarValue plain(String text) {
        return new ScalarValue(text, PlainScalar.parse(text), null);
    }

    public boolean isSameAs(ScalarValue other) {
        return text.equals(other.text) && value.equals(other.value);
    }
}
