package io.jenkins.plugins.gitopsapply.argocd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Seeded random specs, drawn from the server's own schema so that every field it knows is used. */
final class RandomSpecs {
    private static final List<String> TOOLS = List.of("helm", "kustomize", "directory", "plugin");
    /** Their values must agree with each other or with the server, so the tests set them. */
    private static final Set<String> FIXED =
            Set.of("project", "destination", "source", "sources", "sourceHydrator", "chart", "ref", "jwtTokens");

    private final Random random;
    private int serial;

    RandomSpecs(long seed) {
        random = new Random(seed);
    }

    ObjectNode application(SchemaType specType) {
        ObjectNode spec = fields(specType);
        spec.setAll((ObjectNode) Cluster.tree(Manifests.destination(pick("one", "two"))));
        SchemaType sourceType = specType.child("source").orElseThrow();
        if (random.nextBoolean()) {
            spec.set("source", source(sourceType));
        } else {
            IntStream.rangeClosed(0, random.nextInt(2))
                    .forEach(i -> spec.withArrayProperty("sources").add(source(sourceType)));
        }
        return spec;
    }

    ObjectNode project(SchemaType specType, String name) {
        ObjectNode spec = fields(specType);
        for (JsonNode role : spec.path("roles")) {
            String line = "p,"
                    + String.join(
                            pick(",", ", ", " , "),
                            "proj:" + name + ":" + named((ObjectNode) role),
                            "applications",
                            pick("get", "sync"),
                            name + "/*",
                            "allow");
            ((ObjectNode) role).putArray("policies").add(line);
        }
        for (JsonNode window : spec.path("syncWindows")) {
            ((ObjectNode) window)
                    .put("kind", pick("allow", "deny"))
                    .put("schedule", serial++ % 60 + " 3 * * MON-FRI")
                    .put("duration", "1h")
                    .put("timeZone", pick("", "UTC", "Europe/Berlin"))
                    .putArray("applications")
                    .add("*");
        }
        spec.path("destinations").forEach(destination -> ((ObjectNode) destination).put("namespace", word()));
        spec.path("destinationServiceAccounts")
                .forEach(account ->
                        ((ObjectNode) account).put("namespace", word()).put("defaultServiceAccount", word()));
        return spec;
    }

    private String named(ObjectNode item) {
        return item.put("name", word()).path("name").asText();
    }

    private ObjectNode source(SchemaType type) {
        ObjectNode source = fields(type);
        String tool = TOOLS.get(random.nextInt(TOOLS.size()));
        source.remove(TOOLS);
        source.set(tool, fields(type.child(tool).orElseThrow()));
        return source.setAll((ObjectNode) Cluster.tree("{" + Manifests.nowhere() + "}"));
    }

    private ObjectNode fields(SchemaType type) {
        ObjectNode object = Json.object();
        double density = random.nextDouble();
        type.fields().stream()
                .filter(field -> !FIXED.contains(field) && random.nextDouble() < density)
                .forEach(field ->
                        object.set(field, value(field, type.child(field).orElseThrow())));
        return object;
    }

    private JsonNode value(String field, SchemaType type) {
        return switch (type.shape()) {
            case OBJECT -> fields(type);
            case MAP ->
                several(
                        Json.object(),
                        map -> map.set(word(), value("", type.child("").orElseThrow())));
            case LIST ->
                several(
                        Json.array(),
                        list -> list.add(item(field, type.child("").orElseThrow())));
            case STRING ->
                TextNode.valueOf(
                        random.nextInt(4) == 0 ? "" : field.matches("(?i).*duration") ? pick("5s", "3m") : word());
            case INTEGER -> IntNode.valueOf(random.nextInt(3));
            case BOOLEAN -> BooleanNode.valueOf(random.nextBoolean());
            case ANY ->
                field.equals("count")
                        ? Cluster.tree(pick("0", "2", "'3'"))
                        : several(Json.object(), values -> values.set(word(), freeValue()));
        };
    }

    private JsonNode item(String field, SchemaType type) {
        if (type.shape() != SchemaType.Shape.STRING) {
            return value(field, type);
        }
        return TextNode.valueOf(field.equals("syncOptions") ? pick("CreateNamespace=true", "Validate=false") : word());
    }

    private JsonNode freeValue() {
        return Cluster.tree("["
                        + pick(
                                "null",
                                "false",
                                "0",
                                "''",
                                "[]",
                                "{}",
                                "1.5",
                                "9007199254740993",
                                "{a: [0, {b: ''}]}",
                                "\"é\\n\"")
                        + "]")
                .path(0);
    }

    private <T> T several(T container, Consumer<T> add) {
        IntStream.range(0, random.nextInt(3)).forEach(i -> add.accept(container));
        return container;
    }

    private String word() {
        return "w" + serial++;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** A copy in which one scalar that is set has another value, if any is set. */
    Optional<ObjectNode> mutated(ObjectNode spec) {
        Matcher words = Pattern.compile(":\"(w\\d+)\"").matcher(spec.toString());
        List<String> found = words.results().map(word -> word.group(1)).toList();
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of((ObjectNode) Json.parse(
                        spec.toString().replaceAll("\\b" + found.get(random.nextInt(found.size())) + "\\b", word())));
    }
}
