package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.model.Declaration.Declarer;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
 * two sets and a parent application hand objects of every kind around at random, a second writer acts between some plans and their writes, and each apply is checked through
 * Kubernetes. {@code -Dmodel.seed}, {@code -Dmodel.sequences} and {@code -Dmodel.steps} choose the sequences.
 */
class ModelTest {
    private static final int EDITS_PER_STEP = 3;

    private final List<String> history = new ArrayList<>();
    private final ModelState state = new ModelState();
    private final Random random = new Random();
    private final RandomEdits edits = new RandomEdits(state, random);
    private int applied;

    static LongStream seeds() {
        long first = Long.getLong("model.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("model.sequences", 1));
    }

    @AfterEach
    void cleanUp() throws IOException {
        state.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void anApplyWritesExactlyItsPlan(long seed) {
        int steps = Integer.getInteger("model.steps", 4);
        String sequence = "-Dmodel.seed=" + seed + " -Dmodel.steps=" + steps;
        System.out.println("ModelTest: " + sequence);
        // Random's first values hardly differ between neighbouring seeds.
        random.setSeed(new SplittableRandom(seed).nextLong());
        assertThat(state.all().stream().map(object -> object.kind).distinct())
                .containsExactlyInAnyOrderElementsOf(ObjectKinds.names());
        try {
            edits.declareAll();
            state.all().forEach(object -> history.add("declare " + object + ": " + state.declaration(object)));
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
        Runnable undo = state.checkpoint();
        for (int move = 0; move < EDITS_PER_STEP; move++) {
            history.add(edits.any());
            state.settle();
        }
        if (!applyAll()) {
            history.add("undo the last edits");
            undo.run();
        }
        ModelObject object = edits.pickObject();
        if (random.nextInt(4) == 0) {
            destroy(object);
        } else {
            applyExport(object);
        }
    }

    private boolean applyAll() {
        state.syncParent();
        state.settle();
        Declarer first = edits.pick(Declarer.OWNERS);
        return applyAs(first, random.nextBoolean()) && applyAs(first.otherOwner(), random.nextBoolean());
    }

    /**
     * As a user would, it adopts only once it is told to, and nothing that a set or a parent would revert.
     *
     * @param contested whether a second writer acts between the plan and its writes, after which the apply is run again
     */
    private boolean applyAs(Declarer owner, boolean contested) {
        Supplier<ManifestRun> manifests = () -> ManifestRun.given(state.manifests(owner))
                .unvalidated()
                .pruning(state.name(owner), state.all().size());
        ObservedRun plan = plan(owner, manifests.get());
        boolean adopts = !plan.succeeded() && !plan.result().failure().contains("would revert");
        if (!plan.succeeded()) {
            ObservedRun refused = ObservedRun.of(state, manifests.get()::apply);
            assertThat(refused.succeeded())
                    .as("an apply whose plan was refused%n%s", refused)
                    .isFalse();
            assertThat(refused.written())
                    .as("written though refused%n%s", refused)
                    .isEmpty();
        }
        Supplier<ManifestRun> allowed =
                () -> adopts ? manifests.get().with(ApplyOptions.Switch.ADOPT) : manifests.get();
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
        Optional<SecondWriter> other = contested ? SecondWriter.against(plan, owner, state, edits) : Optional.empty();
        if (other.isPresent()) {
            applyBeside(other.get(), apply, approved, owner);
            return applyAs(owner, false);
        }
        ObservedRun run = ObservedRun.of(state, apply::apply);
        assertThat(run.succeeded()).as("%s", run).isTrue();
        assertThat(run.planned()).as("the apply's own plan%n%s%n%s", plan, run).isEqualTo(plan.planned());
        checkWrites(run);
        checkLosses(run, owner);
        checkReached(run, owner);
        ObservedRun next = plan(owner, manifests.get());
        assertThat(next.succeeded()).as("the next plan%n%s", next).isTrue();
        assertThat(next.planned()).as("the next plan%n%s%n%s", run, next).isEqualTo(next.unverified());
        applied++;
        return true;
    }

    /** Such a run may fail. Whether or not it does, it stays within its plan and loses nothing of the other writer's. */
    private void applyBeside(SecondWriter other, ManifestRun apply, boolean approved, Declarer owner) {
        history.add("after its plan, " + other);
        ObservedRun run = other.interrupt(apply);
        System.out.println(
                "ModelTest: a second writer acted, and the apply " + (run.succeeded() ? "succeeded" : "failed"));

        assertThat(run.planned())
                .as("what was written, against the plan%n%s", run)
                .containsAll(run.written());
        if (other.mustBeKept(approved)) {
            assertThat(run.written())
                    .as("the second writer's change was lost%n%s", run)
                    .doesNotContain(other.object());
        }
        checkLosses(run, owner);
        if (run.succeeded()) {
            checkReached(run, owner);
        } else {
            assertThat(run.result().failure()).as("%s", run).contains("after the plan was made");
        }
    }

    private ObservedRun plan(Declarer owner, ManifestRun manifests) {
        ObservedRun plan = ObservedRun.of(state, manifests::plan);
        history.add("plan as " + owner + ": "
                + (plan.succeeded()
                        ? plan.result().report().summary()
                        : plan.result().failure()));
        assertThat(plan.written()).as("written by a plan%n%s", plan).isEmpty();
        return plan;
    }

    private static void checkWrites(ObservedRun run) {
        Set<ModelObject> expected = run.planned();
        expected.removeIf(
                object -> run.unverified().contains(object) && !run.written().contains(object));
        assertThat(run.written())
                .as("what was written, against the plan%n%s", run)
                .isEqualTo(expected);
    }

    private void checkLosses(ObservedRun run, Declarer owner) {
        for (ModelObject lost : run.lost()) {
            Declarer direct = state.declaration(lost).declarer();
            Declarer declarer = state.set(direct)
                    .map(set -> state.declaration(set).declarer())
                    .orElse(direct);
            ModelObject head = state.all().stream()
                    .filter(set -> set.name.equals(run.before(lost).set()))
                    .findFirst()
                    .orElse(lost);
            assertThat(declarer)
                    .as("%s is declared, and was deleted%n%s", lost, run)
                    .isNotEqualTo(owner);
            assertThat(state.isInParentsFolder(lost))
                    .as("%s is the parent's, and was deleted%n%s", lost, run)
                    .isFalse();
            assertThat(List.of(run.before(head).owner(), run.after(head).owner()))
                    .as("%s is another's, and was deleted%n%s", lost, run)
                    .contains(state.name(owner));
        }
    }

    private void checkReached(ObservedRun run, Declarer owner) {
        for (ModelObject object : state.declaredBy(owner)) {
            StoredObject stored = run.after(object);
            assertThat(stored.content()).as("%s%n%s", object, run).contains(object.marks(state.declaration(object)));
            assertThat(stored.owner())
                    .as("the owner of %s%n%s", object, run)
                    .isEqualTo(object.hasOwner() ? state.name(owner) : "");
        }
    }

    /** Whoever made an object, its export is no change. */
    private void applyExport(ModelObject object) {
        StoredObject stored = object.read();
        if (!stored.exists() || object.is("TLSCertificate", "SSHKnownHost")) {
            return;
        }
        history.add("apply the export of " + object);
        Report export =
                ManifestRun.get(object.kind, List.of(object.name), null, true).succeeded();
        ManifestRun manifests = ManifestRun.given(requireNonNull(export.yaml())).unvalidated();
        ObservedRun run =
                ObservedRun.of(state, (stored.owner().isEmpty() ? manifests : manifests.owner(stored.owner()))::apply);
        assertThat(run.succeeded()).as("%s", run).isTrue();
        assertThat(run.planned()).as("planned for an export%n%s", run).isEmpty();
        checkWrites(run);
    }

    /** Only kinds without an owner, which pruning never reaches. */
    private void destroy(ModelObject object) {
        if (!object.hasOwner()) {
            history.add("destroy " + object);
            ObservedRun run = ObservedRun.of(state, ManifestRun.given(state.manifest(object))::destroy);
            assertThat(run.after(object)).as("%s", run).isEqualTo(StoredObject.ABSENT);
            checkWrites(run);
        }
    }
}
