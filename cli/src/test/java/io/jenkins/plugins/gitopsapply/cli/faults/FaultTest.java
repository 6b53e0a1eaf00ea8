package io.jenkins.plugins.gitopsapply.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.net.Parallel;
import java.io.IOException;
import java.nio.file.Path;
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
 * Breaks each request of a run in each way. It runs a seeded sample of those cases, or with {@code -Dfaults=all} every
 * one, or with any other value those whose description has a match for it.
 */
@Isolated("It looks at the threads of the whole JVM.")
class FaultTest {
    private static final int SAMPLE_PER_SCENARIO = 2;
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final String ASKED = System.getProperty("faults", "");

    @Test
    void everyRunEndsInTimeLosesNothingAndConverges(@TempDir Path folder) throws IOException {
        var factory = new ScenarioFactory(folder);
        List<Map.Entry<String, Scenario.Maker>> scenarios = List.of(
                Map.entry("Argo CD", ArgoCdScenario::new),
                Map.entry("Token", TokenScenario::new),
                Map.entry("Promotion", (place, injector) -> new PromotionScenario(place, injector, false)),
                Map.entry("Reverted promotion", (place, injector) -> new PromotionScenario(place, injector, true)),
                Map.entry("Pull request", PullRequestScenario::new),
                Map.entry("Flux in the cluster", FluxScenario::inCluster),
                Map.entry("Flux over HTTP", FluxScenario::overHttp));
        // This one comes first, so that the others find Flux's definitions there, as their cases will.
        var all = new ArrayList<>(List.of(FaultCase.of("Flux over SSH", FluxScenario::overSsh, factory)));
        all.addAll(Parallel.map(scenarios, each -> FaultCase.of(each.getKey(), each.getValue(), factory)));
        var injected = new ConcurrentSkipListMap<String, Integer>();
        var failures = new ConcurrentLinkedQueue<FaultCase>();

        List<FaultCase> chosen = choose(all);
        System.out.println("Fault cases are chosen with -Dfaults.seed=" + SEED);
        Parallel.forEach(chosen, faultCase -> {
            try {
                injected.merge(
                        faultCase.title() + (faultCase.test(factory) ? "" : ", request not made"), 1, Integer::sum);
            } catch (AssertionError | RuntimeException e) {
                failures.add(faultCase);
                System.out.println("FAILED " + faultCase + "\n" + e);
            }
        });

        System.out.println("Fault cases: " + chosen.size() + " " + injected);
        assertThat(failures).as("with -Dfaults.seed=%d", SEED).isEmpty();
        assertThat(injected)
                .isNotEmpty()
                .anySatisfy((title, count) -> assertThat(title).doesNotContain("not made"));
        factory.checkNothingIsLeft();
    }

    private static List<FaultCase> choose(List<List<FaultCase>> all) {
        var random = new Random(SEED);
        var cases = new ArrayList<>(all.stream().flatMap(List::stream).toList());
        Collections.shuffle(cases, random);
        if (!ASKED.isEmpty()) {
            Predicate<String> wanted =
                    Pattern.compile(ASKED.equals("all") ? "" : ASKED).asPredicate();
            return cases.stream()
                    .filter(faultCase -> wanted.test(faultCase.toString()))
                    .toList();
        }
        // The faults are used in rotation, so that a small sample has every one.
        var sample = new ArrayList<FaultCase>();
        var faults = new ArrayList<>(List.of(Fault.values()));
        Collections.shuffle(faults, random);
        for (List<FaultCase> scenario : all) {
            for (int i = 0; i < SAMPLE_PER_SCENARIO; i++) {
                // A run may end before it repeats a request, so each scenario's first case is one that is sure to
                // happen.
                boolean anyRequest = i > 0;
                List<FaultCase> fitting = scenario.stream()
                        .filter(faultCase -> anyRequest
                                || faultCase.request().endsWith(" #1")
                                || faultCase.request().startsWith(FaultProxy.SSH))
                        .toList();
                Fault fault = faults.stream()
                        .filter(each -> fitting.stream().anyMatch(faultCase -> faultCase.fault() == each))
                        .findFirst()
                        .orElseThrow();
                faults.remove(fault);
                faults.add(fault);
                List<FaultCase> candidates = fitting.stream()
                        .filter(faultCase -> faultCase.fault() == fault)
                        .toList();
                sample.add(candidates.get(random.nextInt(candidates.size())));
            }
        }
        return sample;
    }
}
