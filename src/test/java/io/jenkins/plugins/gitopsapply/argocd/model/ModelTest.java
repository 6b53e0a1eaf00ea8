package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.model.Declaration.Holder;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An apply writes what its plan showed and nothing else, and never deletes what is declared or another's. Two owners,
 * two sets and a parent application hand objects of every kind around at random, and each apply is checked through
 * Kubernetes. {@code -Dmodel.seed}, {@code -Dmodel.sequences} and {@code -Dmodel.steps} choose the sequences.
 */
class ModelTest {
    private static final int MOVES_PER_STEP = 3;

    private final List<String> history = new ArrayList<>();
    private final ModelState world = new ModelState();
    private final Random random = new Random();
    private final RandomEdits moves = new RandomEdits(world, random);
    private int applied;

    static LongStream seeds() {
        long first = Long.getLong("model.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("model.sequences", 1));
    }

    @AfterEach
    void cleanUp() throws IOException {
        world.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void anApplyWritesExactlyItsPlan(long seed) {
        int steps = Integer.getInteger("model.steps", 4);
        String sequence = "-Dmodel.seed=" + seed + " -Dmodel.steps=" + steps;
        System.out.println("ModelTest: " + sequence);
        // Random's first values hardly differ between neighbouring seeds.
        random.setSeed(new SplittableRandom(seed).nextLong());
        assertThat(world.all().stream().map(specimen -> specimen.kind).distinct())
                .containsExactlyInAnyOrderElementsOf(ObjectKinds.names());
        try {
            moves.declareAll();
            world.all().forEach(specimen -> history.add("declare " + specimen + ": " + world.declaration(specimen)));
            applyAll();
            for (int step = 0; step < steps; step++) {
                step();
            }
            assertThat(applied).as("applies that were not refused").isGreaterThan(steps);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("With " + sequence + ", after:\n" + String.join("\n", history) + "\n\n" + e, e);
        }
    }

    private void step() {
        Runnable undo = world.checkpoint();
        for (int move = 0; move < MOVES_PER_STEP; move++) {
            history.add(moves.any());
            world.settle();
        }
        if (!applyAll()) {
            history.add("undo the last moves");
            undo.run();
        }
        ModelObject specimen = moves.pickSpecimen();
        if (random.nextInt(4) == 0) {
            destroy(specimen);
        } else {
            applyExport(specimen);
        }
    }

    private boolean applyAll() {
        world.syncParent();
        world.settle();
        Holder first = moves.pick(Holder.OWNERS);
        return applyAs(first) && applyAs(first.otherOwner());
    }

    /** As a user would, it adopts only once it is told to, and nothing that its manager would revert. */
    private boolean applyAs(Holder owner) {
        Supplier<ManifestRun> argo = () -> ManifestRun.given(world.manifests(owner))
                .unvalidated()
                .pruning(world.name(owner), world.all().size());
        ObservedRun plan = plan(owner, argo.get());
        boolean adopts = !plan.succeeded() && !plan.result().failure().contains("would revert");
        if (!plan.succeeded()) {
            ObservedRun refused = ObservedRun.of(world, argo.get()::apply);
            assertThat(refused.succeeded())
                    .as("an apply whose plan was refused%n%s", refused)
                    .isFalse();
            assertThat(refused.written())
                    .as("written though refused%n%s", refused)
                    .isEmpty();
        }
        Supplier<ManifestRun> allowed = () -> adopts ? argo.get().with(ApplyOptions.Switch.ADOPT) : argo.get();
        plan = adopts ? plan(owner, allowed.get()) : plan;
        if (!plan.succeeded()) {
            assertThat(plan.result().failure())
                    .as("only a set gives a reason to refuse for good")
                    .contains("ApplicationSet");
            return false;
        }
        boolean approved = random.nextBoolean();
        ManifestRun apply = approved ? allowed.get().expecting(plan.result().report()) : allowed.get();
        history.add("apply as " + owner + (adopts ? ", adopting" : "") + (approved ? ", approved" : ""));
        ObservedRun run = ObservedRun.of(world, apply::apply);
        assertThat(run.succeeded()).as("%s", run).isTrue();
        assertThat(run.planned()).as("the apply's own plan%n%s%n%s", plan, run).isEqualTo(plan.planned());
        checkWrites(run);
        checkLosses(run, owner);
        checkReached(run, owner);
        ObservedRun next = plan(owner, argo.get());
        assertThat(next.succeeded()).as("the next plan%n%s", next).isTrue();
        assertThat(next.planned()).as("the next plan%n%s%n%s", run, next).isEqualTo(next.unverified());
        applied++;
        return true;
    }

    private ObservedRun plan(Holder owner, ManifestRun argo) {
        ObservedRun plan = ObservedRun.of(world, argo::plan);
        history.add("plan as " + owner + ": "
                + (plan.succeeded()
                        ? plan.result().report().summary()
                        : plan.result().failure()));
        assertThat(plan.written()).as("written by a plan%n%s", plan).isEmpty();
        return plan;
    }

    private static void checkWrites(ObservedRun run) {
        Set<ModelObject> expected = run.planned();
        expected.removeIf(specimen ->
                run.unverified().contains(specimen) && !run.written().contains(specimen));
        assertThat(run.written())
                .as("what was written, against the plan%n%s", run)
                .isEqualTo(expected);
    }

    private void checkLosses(ObservedRun run, Holder owner) {
        for (ModelObject lost : run.lost()) {
            Holder holder = world.declaration(lost).holder();
            Holder declarer = world.set(holder)
                    .map(set -> world.declaration(set).holder())
                    .orElse(holder);
            ModelObject head = world.all().stream()
                    .filter(set -> set.name.equals(run.before(lost).set()))
                    .findFirst()
                    .orElse(lost);
            assertThat(declarer)
                    .as("%s is declared, and was deleted%n%s", lost, run)
                    .isNotEqualTo(owner);
            assertThat(world.isInParentsFolder(lost))
                    .as("%s is the parent's, and was deleted%n%s", lost, run)
                    .isFalse();
            assertThat(List.of(run.before(head).owner(), run.after(head).owner()))
                    .as("%s is another's, and was deleted%n%s", lost, run)
                    .contains(world.name(owner));
        }
    }

    private void checkReached(ObservedRun run, Holder owner) {
        for (ModelObject specimen : world.heldBy(owner)) {
            StoredObject stored = run.after(specimen);
            assertThat(stored.content())
                    .as("%s%n%s", specimen, run)
                    .contains(specimen.marks(world.declaration(specimen)));
            assertThat(stored.owner())
                    .as("the owner of %s%n%s", specimen, run)
                    .isEqualTo(specimen.hasOwner() ? world.name(owner) : "");
        }
    }

    /** Whoever made an object, its export is no change. */
    private void applyExport(ModelObject specimen) {
        StoredObject stored = specimen.read();
        if (!stored.exists() || specimen.is("TLSCertificate", "SSHKnownHost")) {
            return;
        }
        history.add("apply the export of " + specimen);
        Report export = ManifestRun.get(specimen.kind, List.of(specimen.name), null, true)
                .succeeded();
        ManifestRun argo = ManifestRun.given(requireNonNull(export.yaml())).unvalidated();
        ObservedRun run = ObservedRun.of(world, (stored.owner().isEmpty() ? argo : argo.owner(stored.owner()))::apply);
        assertThat(run.succeeded()).as("%s", run).isTrue();
        assertThat(run.planned()).as("planned for an export%n%s", run).isEmpty();
        checkWrites(run);
    }

    /** Only kinds without an owner, which pruning never reaches. */
    private void destroy(ModelObject specimen) {
        if (!specimen.hasOwner()) {
            history.add("destroy " + specimen);
            ObservedRun run = ObservedRun.of(world, ManifestRun.given(world.manifest(specimen))::destroy);
            assertThat(run.after(specimen)).as("%s", run).isEqualTo(StoredObject.ABSENT);
            checkWrites(run);
        }
    }
}
