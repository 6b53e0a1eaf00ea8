package io.jenkins.plugins.gitopsapply.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.net.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Spoils each request of a run in each way. It holds a seeded sample of those trials, or with {@code -Dfaults=all} every
 * one, or with any other value those whose description has a match for it.
 */
@Isolated("It looks at the threads of the whole JVM, and at the clock.")
class FaultTest {
    private static final int SAMPLE_PER_SCENARIO = 2;
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final String ASKED = System.getProperty("faults", "");

    @Test
    void everyRunEndsInTimeLosesNothingAndConverges(@TempDir Path folder) throws IOException {
        var stage = new ScenarioFactory(folder);
        List<Map.Entry<String, Scenario.Maker>> scenarios = List.of(
                Map.entry("Argo CD", ArgoCdScenario::new),
                Map.entry("Token", TokenScenario::new),
                Map.entry("Flux in the cluster", FluxScenario::inCluster),
                Map.entry("Flux over HTTP", FluxScenario::overHttp));
        // This one comes first, so that the others find Flux's definitions there, as their trials will.
        var all = new ArrayList<>(List.of(FaultCase.of("Flux over SSH", FluxScenario::overSsh, stage)));
        all.addAll(Parallel.map(scenarios, each -> FaultCase.of(each.getKey(), each.getValue(), stage)));
        var struck = new ConcurrentSkipListMap<String, Integer>();
        var failures = new ConcurrentLinkedQueue<FaultCase>();

        List<FaultCase> chosen = choose(all);
        Parallel.forEach(chosen, trial -> {
            try {
                struck.merge(trial.title() + (trial.hold(stage) ? "" : ", request not made"), 1, Integer::sum);
            } catch (AssertionError | RuntimeException e) {
                failures.add(trial);
                System.out.println("FAILED " + trial + "\n" + e);
            }
        });

        System.out.println("Fault trials: " + chosen.size() + " " + struck);
        assertThat(failures).isEmpty();
        assertThat(struck)
                .isNotEmpty()
                .anySatisfy((title, count) -> assertThat(title).doesNotContain("not made"));
        stage.checkNothingIsLeft();
    }

    private static List<FaultCase> choose(List<List<FaultCase>> all) {
        var random = new Random(SEED);
        var trials = new ArrayList<>(all.stream().flatMap(List::stream).toList());
        Collections.shuffle(trials, random);
        if (!ASKED.isEmpty()) {
            Predicate<String> wanted =
                    Pattern.compile(ASKED.equals("all") ? "" : ASKED).asPredicate();
            return trials.stream()
                    .filter(trial -> wanted.test(trial.toString()))
                    .toList();
        }
        // The faults take turns, so that a small sample has every one.
        var sample = new ArrayList<FaultCase>();
        var faults = new ArrayDeque<>(List.of(Fault.values()));
        for (List<FaultCase> scenario : all) {
            for (int i = 0; i < SAMPLE_PER_SCENARIO; i++) {
                List<FaultCase> fitting = scenario.stream()
                        .filter(trial -> trial.request().endsWith(" #1")
                                || trial.request().startsWith(FaultProxy.SSH))
                        .toList();
                Fault fault = faults.stream()
                        .filter(each -> fitting.stream().anyMatch(trial -> trial.fault() == each))
                        .findFirst()
                        .orElseThrow();
                faults.remove(fault);
                faults.add(fault);
                List<FaultCase> candidates =
                        fitting.stream().filter(trial -> trial.fault() == fault).toList();
                sample.add(candidates.get(random.nextInt(candidates.size())));
            }
        }
        return sample;
    }
}
