package io.jenkins.plugins.gitopsapply.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Describes the mistake in a text that is meant to be JSON. The YAML parser, which reads it, would speak of YAML. */
final class JsonSyntax {
    private static final Pattern START = Pattern.compile("\\s*[\\[{][\\s\\[{]*\"");

    private JsonSyntax() {}

    /** Standard input and a step's argument have no extension. */
    static boolean isMeant(InputText text) {
        String name = text.name().toLowerCase(Locale.ROOT);
        return name.endsWith(".json")
                || (!name.matches(".*\\.ya?ml") && START.matcher(text.content()).lookingAt());
    }

    /** Leaves out the parser's message, which quotes the text. Empty where the text is valid. */
    static Optional<String> problem(InputText text, String content) {
        try (JsonParser parser = new JsonFactory().createParser(content)) {
            parser.nextToken();
            return parser.skipChildren().nextToken() == null
                    ? Optional.empty()
                    : Optional.of(at(
                            text, parser.currentTokenLocation(), "Put several manifests into one list: [{…}, {…}]."));
        } catch (JsonParseException e) {
            String line = content.lines()
                    .skip(e.getLocation().getLineNr() - 1L)
                    .findFirst()
                    .orElse("");
            return Optional.of(at(text, e.getLocation(), remedy(line)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static String remedy(String line) {
        if (line.strip().startsWith("//")) {
            return "Remove the // comment.";
        }
        return line.matches(".*[:,\\[]\\s*\\$\\{.*")
                ? "Put a value with ${…} in quotes."
                : "Check the commas, quotes and brackets here and just before.";
    }

    private static String at(InputText text, JsonLocation location, String remedy) {
        return text.location(location.getLineNr()) + ": not valid JSON, at column " + location.getColumnNr() + ". "
                + remedy;
    }
}
