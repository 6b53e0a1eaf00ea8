package io.jenkins.plugins.gitopsapply.report;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Why an object did not become ready, as its cluster told it when the wait failed.
 *
 * @param notes what could not be read, and why, a sentence each
 */
@Restricted(NoExternalUse.class)
public record Diagnosis(List<UnhealthyResource> resources, List<String> notes) {
    public static final Diagnosis EMPTY = new Diagnosis(List.of(), List.of());

    public Diagnosis {
        resources = List.copyOf(resources);
        notes = List.copyOf(notes);
    }

    /** @param told the message that these lines follow, and that they do not repeat */
    public List<String> lines(String told) {
        return Stream.concat(resources.stream().flatMap(resource -> resource.lines(told)), notes.stream())
                .toList();
    }

    public Diagnosis map(UnaryOperator<String> change) {
        return new Diagnosis(
                resources.stream().map(resource -> resource.map(change)).toList(),
                notes.stream().map(change).toList());
    }

    /**
     * @param name such as "Pod shop/web-5d9f7"
     * @param problem such as "Degraded: back-off 40s restarting failed container"
     * @param events its warning events, the latest last
     */
    public record UnhealthyResource(String name, String problem, List<String> events, List<ContainerLog> logs) {
        public UnhealthyResource {
            events = List.copyOf(events);
            logs = List.copyOf(logs);
        }

        Stream<String> lines(String told) {
            List<String> below = Stream.concat(
                            events.stream().map(event -> "Warning event " + event),
                            logs.stream().flatMap(ContainerLog::text))
                    .map(line -> "  " + line)
                    .toList();
            String heading = name + ": " + problem;
            if (told.contains(heading)) {
                return below.isEmpty() ? Stream.empty() : Stream.concat(Stream.of(name + ":"), below.stream());
            }
            return Stream.concat(Stream.of(heading), below.stream());
        }

        UnhealthyResource map(UnaryOperator<String> change) {
            return new UnhealthyResource(
                    change.apply(name),
                    change.apply(problem),
                    events.stream().map(change).toList(),
                    logs.stream().map(log -> log.map(change)).toList());
        }
    }

    /** @param state continues a sentence that starts with the container: "exited with code 1 (Error)" */
    public record ContainerLog(String container, String state, List<String> lines) {
        public ContainerLog {
            lines = List.copyOf(lines);
        }

        /** The bar keeps a program's output from passing for a message of the run. */
        Stream<String> text() {
            return Stream.concat(
                    Stream.of("Container \"" + container + "\" " + state
                            + (lines.isEmpty() ? "." : ". Its last log lines:")),
                    lines.stream().map(line -> "  | " + line));
        }

        ContainerLog map(UnaryOperator<String> change) {
            return new ContainerLog(
                    change.apply(container),
                    change.apply(state),
                    lines.stream().map(change).toList());
        }
    }
}
