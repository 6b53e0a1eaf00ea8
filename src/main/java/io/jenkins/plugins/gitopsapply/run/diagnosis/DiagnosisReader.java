package io.jenkins.plugins.gitopsapply.run.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.report.Diagnosis;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Makes one {@link Diagnosis} from Kubernetes' objects, however they are reached. A read that fails or is too slow leaves
 * only its own part out. It may be used from several threads.
 */
@Restricted(NoExternalUse.class)
public final class DiagnosisReader {
    /** How many resources a diagnosis has at most, and so how many are worth reading. */
    public static final int MOST_RESOURCES = 8;

    /** The {@code tailLines} to ask for. */
    public static final int MOST_LOG_LINES = 20;

    private static final int MOST_EVENTS = 3;
    private static final int MOST_CONTAINERS = 2;

    private final Secrets secrets;
    private final ClusterText text;
    private final Map<String, String> notes = new ConcurrentSkipListMap<>();

    public DiagnosisReader(Secrets secrets) {
        this.secrets = secrets;
        this.text = new ClusterText(secrets);
    }

    /** @param what such as "Events", to start a sentence that tells why they were not read */
    public <T> Optional<T> read(String what, Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Deadline.TimedOut e) {
            notes.putIfAbsent(what, what + " could not be read in the time that was left.");
        } catch (Failure e) {
            notes.putIfAbsent(
                    what,
                    text.message(what + " are left out. " + e.explanation().cause()));
        }
        return Optional.empty();
    }

    public void note(String sentence) {
        notes.put(sentence, sentence);
    }

    /** @param events reads the Event objects, of any type, whose {@code involvedObject} it is */
    public Diagnosis.UnhealthyResource resource(
            String name, String problem, Supplier<List<? extends JsonNode>> events) {
        return new Diagnosis.UnhealthyResource(name, text.message(problem), warnings(events), List.of());
    }

    /** @param log reads the last {@link #MOST_LOG_LINES} lines of one of its containers */
    public Diagnosis.UnhealthyResource pod(
            String name,
            String problem,
            Supplier<List<? extends JsonNode>> events,
            Supplier<JsonNode> pod,
            Function<FailingContainer, String> log) {
        JsonNode live = read("Logs", pod).orElse(MissingNode.getInstance());
        // Programs print their settings, so those with secret names are learned first.
        Redaction.of(live.path("spec"), secrets, Set.of());
        List<Diagnosis.ContainerLog> logs = Parallel.map(
                FailingContainer.in(live).stream().limit(MOST_CONTAINERS).toList(),
                container -> new Diagnosis.ContainerLog(
                        container.name(),
                        container.state(),
                        text.lastLines(read("Logs", () -> log.apply(container)).orElse(""), MOST_LOG_LINES)));
        return new Diagnosis.UnhealthyResource(name, text.message(problem), warnings(events), logs);
    }

    public Diagnosis of(List<Diagnosis.UnhealthyResource> resources) {
        return new Diagnosis(resources.stream().limit(MOST_RESOURCES).toList(), List.copyOf(notes.values()));
    }

    private List<String> warnings(Supplier<List<? extends JsonNode>> events) {
        List<String> all = read("Events", events).stream()
                .<JsonNode>flatMap(List::stream)
                .filter(event -> Json.text(event, "/type").equals("Warning"))
                .sorted(Comparator.comparing(DiagnosisReader::lastTime))
                .map(DiagnosisReader::describe)
                .distinct()
                .toList();
        return all.stream()
                .skip(Math.max(0, all.size() - MOST_EVENTS))
                .map(text::message)
                .toList();
    }

    /** Older programs write the timestamps, and newer ones the other two. All are in UTC, so they sort as text. */
    private static String lastTime(JsonNode event) {
        return Stream.of("/lastTimestamp", "/series/lastObservedTime", "/eventTime")
                .map(pointer -> Json.text(event, pointer))
                .reduce("", BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    private static String describe(JsonNode event) {
        int count =
                Math.max(event.path("count").asInt(), event.at("/series/count").asInt());
        return Json.text(event, "/reason") + (count > 1 ? " (" + count + " times)" : "") + ": "
                + Json.text(event, "/message");
    }
}
