package io.jenkins.plugins.gitopsapply.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What an unquoted YAML scalar means to kubectl, which reads YAML 1.1 but has no times or base-60 numbers. */
@Restricted(NoExternalUse.class)
public final class PlainScalar {
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[oO]?([0-7]+)|0[bB]([01]+)|(0|[1-9][0-9]*))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 8, 2, 10};
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");
    private static final int MAX_NUMBER_LENGTH = 400;

    private PlainScalar() {}

    public static JsonNode parse(String text) {
        if (NULL.contains(text)) {
            return NullNode.getInstance();
        }
        if (TRUE.contains(text) || FALSE.contains(text)) {
            return BooleanNode.valueOf(TRUE.contains(text));
        }
        boolean numeric = text.length() <= MAX_NUMBER_LENGTH && "+-.0123456789".indexOf(text.charAt(0)) >= 0;
        return (numeric ? number(text.replace("_", "")) : Optional.<JsonNode>empty())
                .orElseGet(() -> TextNode.valueOf(text));
    }

    private static Optional<JsonNode> number(String text) {
        Matcher integer = INTEGER.matcher(text);
        for (int group = 2; group < RADIX_OF_GROUP.length && integer.matches(); group++) {
            if (integer.group(group) != null) {
                var value = new BigInteger(integer.group(1) + integer.group(group), RADIX_OF_GROUP[group]);
                if (value.bitLength() <= Long.SIZE) {
                    return Optional.of(Json.parse(value.toString()));
                }
            }
        }
        return Optional.of(text)
                .filter(FLOAT.asMatchPredicate())
                .map(Double::valueOf)
                .filter(Double::isFinite)
                .map(DoubleNode::valueOf);
    }
}
