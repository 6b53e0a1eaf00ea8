package io.jenkins.plugins.gitopsapply;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads and writes JSON. Objects of Argo CD and Kubernetes stay trees, so that unknown fields pass through. */
@Restricted(NoExternalUse.class)
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private static final ObjectWriter WRITER = MAPPER.writer();

    private static final Map<List<Class<?>>, ObjectMapper> WITH_SUBTYPES = new ConcurrentHashMap<>();

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** The tree, or a missing node where the bytes are not JSON. */
    public static JsonNode parse(InputStream bytes) {
        try {
            return MAPPER.readTree(bytes);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    /**
     * As {@link #parse(InputStream)}, for an object with a long list of {@code items}, which is never in memory as a whole.
     *
     * @param reduce gives what to keep of an item, or a missing node
     */
    public static JsonNode parseList(InputStream bytes, UnaryOperator<JsonNode> reduce) {
        ObjectReader reader = MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (JsonParser parser = reader.createParser(bytes)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return MissingNode.getInstance();
            }
            ObjectNode list = object();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && key.equals("items")) {
                    ArrayNode items = list.putArray(key);
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        Optional.of(reduce.apply(reader.readTree(parser)))
                                .filter(kept -> !kept.isMissingNode())
                                .ifPresent(items::add);
                    }
                } else {
                    list.set(key, reader.readTree(parser));
                }
            }
            return parser.nextToken() == null ? list : MissingNode.getInstance();
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    public static JsonNode parse(byte[] bytes) {
        return parse(new ByteArrayInputStream(bytes));
    }

    public static JsonNode parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    /** It builds no tree, so it is safe for a text of any size. */
    public static boolean isValid(String text) {
        try (JsonParser parser = MAPPER.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    /** Reads back a value that {@link #write} made. */
    public static <T> T read(String text, Class<T> type) {
        try {
            return MAPPER.readValue(text, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T convert(Object value, Class<T> type) {
        return MAPPER.convertValue(value, type);
    }

    /** For a type whose JSON names one of these classes. */
    public static <T> T convert(Object value, Class<T> type, List<Class<?>> subtypes) {
        return WITH_SUBTYPES
                .computeIfAbsent(List.copyOf(subtypes), Json::knowing)
                .convertValue(value, type);
    }

    private static ObjectMapper knowing(List<Class<?>> subtypes) {
        ObjectMapper mapper = MAPPER.copy();
        mapper.registerSubtypes(subtypes);
        return mapper;
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static String write(Object value) {
        return write(WRITER, value);
    }

    public static String pretty(Object value) {
        return write(MAPPER.writerWithDefaultPrettyPrinter(), value);
    }

    private static String write(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The elements of an array; none for a missing or null one. */
    public static Stream<JsonNode> items(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }

    /** The elements of an array that are objects. */
    public static List<ObjectNode> objects(JsonNode array) {
        return items(array)
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .toList();
    }

    public static ArrayNode mapItems(JsonNode array, UnaryOperator<JsonNode> change) {
        ArrayNode changed = array();
        for (JsonNode item : array) {
            changed.add(change.apply(item));
        }
        return changed;
    }

    /** A copy with each text value changed. */
    public static JsonNode mapText(JsonNode node, UnaryOperator<String> change) {
        if (node.isArray()) {
            return mapItems(node, item -> mapText(item, change));
        }
        if (!node.isObject()) {
            return node.isTextual() ? TextNode.valueOf(change.apply(node.asText())) : node;
        }
        ObjectNode copy = object();
        node.properties().forEach(field -> copy.set(field.getKey(), mapText(field.getValue(), change)));
        return copy;
    }

    /** The values that are neither objects nor arrays, in order, by their JSON pointers. */
    public static Map<String, JsonNode> scalars(JsonNode tree) {
        var scalars = new LinkedHashMap<String, JsonNode>();
        collectScalars(tree, "", scalars);
        return scalars;
    }

    /** Those that pass a test. Where none does, as is usual, no pointer is built. */
    public static Map<String, JsonNode> scalars(JsonNode tree, Predicate<JsonNode> test) {
        if (!hasScalar(tree, test)) {
            return Map.of();
        }
        Map<String, JsonNode> scalars = scalars(tree);
        scalars.values().removeIf(test.negate());
        return scalars;
    }

    private static boolean hasScalar(JsonNode node, Predicate<JsonNode> test) {
        for (JsonNode child : node) {
            if (hasScalar(child, test)) {
                return true;
            }
        }
        return node.isValueNode() && test.test(node);
    }

    private static void collectScalars(JsonNode node, String pointer, Map<String, JsonNode> scalars) {
        if (node.isValueNode()) {
            scalars.put(pointer, node);
        }
        node.properties().forEach(field -> collectScalars(field.getValue(), pointer(pointer, field.getKey()), scalars));
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            collectScalars(node.get(i), pointer + "/" + i, scalars);
        }
    }

    /** The text at a JSON pointer; empty where there is none. */
    public static String text(JsonNode node, String pointer) {
        JsonNode value = node.at(pointer);
        return value.isNull() ? "" : value.asText();
    }

    public static List<String> strings(JsonNode array) {
        var strings = new ArrayList<String>(array.size());
        array.forEach(item -> strings.add(item.asText()));
        return Collections.unmodifiableList(strings);
    }

    public static List<String> keys(JsonNode object) {
        var keys = new ArrayList<String>(object.size());
        object.fieldNames().forEachRemaining(keys::add);
        return Collections.unmodifiableList(keys);
    }

    /** The JSON pointer to a key of the object at {@code parent}. */
    public static String pointer(String parent, String key) {
        return parent + "/" + key.replace("~", "~0").replace("/", "~1");
    }

    /** A copy with every object's keys in order. */
    public static JsonNode sorted(JsonNode node) {
        if (node.isArray()) {
            return mapItems(node, Json::sorted);
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = object();
        new TreeSet<>(keys(node)).forEach(key -> copy.set(key, sorted(node.path(key))));
        return copy;
    }
}
