package io.jenkins.plugins.gitopsapply.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.ByteOrderMarks;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Parses YAML or JSON into documents. It only ever builds trees, so no tag can make it create an object. */
@Restricted(NoExternalUse.class)
public final class DocumentParser {

    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(.)");

    /** For common mistakes, by a regular expression for their lines. */
    private static final List<Map.Entry<String, String>> REMEDIES = List.of(
            Map.entry("^ *\\t", "Indent with spaces, not tabs."),
            Map.entry("^```", "Remove Markdown's ``` lines."),
            Map.entry("\\u00A0", TreeBuilder.NO_BREAK_SPACES),
            Map.entry("^\\s*//", "Remove the // comment, or start it with #."),
            Map.entry("\\$\\{", "Inside { } or [ ], put a value with ${…} in quotes."));

    private DocumentParser() {}

    /** The documents of a file that is not a manifest of the user's, such as a kubeconfig. */
    public static List<Document> parse(InputText text) {
        var problems = new Problems();
        List<Document> documents = parse(text, Variables.NONE, new InputBudget(), problems);
        problems.throwIfAny();
        return documents;
    }

    /** Empty documents are skipped, and a list gives its items. */
    static List<Document> parse(InputText text, Variables variables, InputBudget budget, Problems problems) {
        var documents = new ArrayList<Document>();
        String content = normalize(text.content());
        var builder = new TreeBuilder(text, variables, budget, problems);
        Consumer<Document> keep = document -> {
            budget.spendObject(document);
            documents.add(document);
        };
        try {
            YamlNodes.read(
                    new InputText(text.name(), content, text.written()),
                    node -> builder.document(node).ifPresent(document -> unwrap(document, keep, problems)));
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            problems.add(e.explanation().line());
        } catch (MarkedYAMLException e) {
            problems.add(asJson(text, content).orElseGet(() -> syntax(text, content, e)));
        } catch (YAMLException e) {
            problems.add(text.name() + ": cannot be read as " + format(text) + ": " + e.getMessage()
                    + ". Simplify the file.");
        }
        return documents;
    }

    /** JSON allows tabs and {@code \/}; YAML 1.1 does not. */
    private static String normalize(String content) {
        String text = ByteOrderMarks.remove(content);
        String start = text.stripLeading();
        if (!(start.startsWith("{") || start.startsWith("[")) || !Json.isValid(text)) {
            return text;
        }
        return JSON_ESCAPE
                .matcher(text.replace('\t', ' '))
                .replaceAll(escape -> escape.group(1).equals("/") ? "/" : "$0");
    }

    private static void unwrap(Document document, Consumer<Document> keep, Problems problems) {
        JsonNode items = document.tree().path("items");
        if (!document.kind().endsWith("List") || !(items.isArray() || items.isNull())) {
            keep.accept(document);
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof ObjectNode item) {
                unwrap(document.item(i, item), keep, problems);
            } else {
                problems.add(document, "/items/" + i, "this item is not a manifest. Add kind, metadata and spec.");
            }
        }
    }

    private static Optional<String> asJson(InputText text, String content) {
        return JsonSyntax.isMeant(text) ? JsonSyntax.problem(text, content) : Optional.empty();
    }

    private static String format(InputText text) {
        return JsonSyntax.isMeant(text) ? "JSON" : "YAML";
    }

    /** Leaves out the parser's excerpt of the line, which may hold a secret. */
    private static String syntax(InputText text, String content, MarkedYAMLException e) {
        int line = e.getProblemMark() == null ? 0 : e.getProblemMark().getLine();
        // The parser may notice a mistake only a line or two after it.
        String source =
                content.lines().limit(line + 1L).skip(Math.max(0, line - 2)).collect(joining("\n"));
        String remedy = REMEDIES.stream()
                .filter(each -> Pattern.compile(each.getKey(), Pattern.MULTILINE)
                        .matcher(source)
                        .find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("Check the indentation, quotes and brackets here and just above.");
        return text.location(line + 1) + ": not valid " + format(text) + ": "
                + String.valueOf(e.getProblem()).strip() + ". " + remedy;
    }
}
