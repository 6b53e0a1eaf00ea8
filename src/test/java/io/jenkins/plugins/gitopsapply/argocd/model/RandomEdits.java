package io.jenkins.plugins.gitopsapply.argocd.model;

import io.jenkins.plugins.gitopsapply.argocd.model.Declaration.Holder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** What people do between two applies, drawn at random. Each move returns its description. */
final class RandomEdits {
    private final ModelState world;
    private final Random random;
    private int versions;

    RandomEdits(ModelState world, Random random) {
        this.world = world;
        this.random = random;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Applications have the most ways to go wrong, so they are drawn more often. */
    ModelObject pickSpecimen() {
        return pick(
                random.nextBoolean()
                        ? world.all()
                        : world.all().stream()
                                .filter(each -> each.is("Application", "ApplicationSet"))
                                .toList());
    }

    /** Gives every object a first holder. */
    void declareAll() {
        world.all()
                .forEach(specimen -> move(
                        specimen,
                        pick(holdersFor(specimen).stream()
                                .filter(holder -> holder != Holder.NOBODY)
                                .toList())));
    }

    String any() {
        ModelObject specimen = pickSpecimen();
        Declaration now = world.declaration(specimen);
        return switch (random.nextInt(8)) {
            case 0, 1 -> {
                world.declare(specimen, edited(specimen, random.nextBoolean()));
                yield "edit " + specimen + ": " + world.declaration(specimen);
            }
            case 2 -> writeByHand(specimen);
            case 3 -> deleteByHand(specimen);
            default ->
                move(
                        specimen,
                        pick(holdersFor(specimen).stream()
                                .filter(holder -> holder != now.holder())
                                .toList()));
        };
    }

    /** A change of the secret alone, where the kind has one; otherwise of what Argo CD shows. */
    private Declaration edited(ModelObject specimen, boolean secret) {
        Declaration now = world.declaration(specimen);
        versions++;
        return secret && specimen.is("Cluster", "Repository", "RepositoryCredentials", "TLSCertificate")
                ? new Declaration(now.holder(), now.version(), versions)
                : new Declaration(now.holder(), versions, now.secret());
    }

    /** A set and a parent that both hold one application would fight over it, so none goes from one to the other. */
    private List<Holder> holdersFor(ModelObject specimen) {
        var holders = new ArrayList<>(List.of(Holder.NOBODY, Holder.OWNER_A, Holder.OWNER_B));
        Holder now = world.declaration(specimen).holder();
        if (specimen.is("Application") && now != Holder.PARENT && !world.isInParentsFolder(specimen)) {
            holders.addAll(List.of(Holder.DELETING_SET, Holder.KEEPING_SET));
        }
        if (specimen.is("Application", "AppProject")
                && world.set(now).isEmpty()
                && specimen.read().set().isEmpty()) {
            holders.add(Holder.PARENT);
        }
        return holders;
    }

    private String move(ModelObject specimen, Holder holder) {
        Declaration now = world.declaration(specimen);
        world.declare(specimen, now.heldBy(holder));
        world.set(holder)
                .filter(set -> world.declaration(set).holder() == Holder.NOBODY)
                .ifPresent(set -> move(set, pick(Holder.OWNERS)));
        String move = "move " + specimen + " from " + now.holder() + " to " + holder;
        if (holder != Holder.NOBODY || world.children(specimen).isEmpty()) {
            return move;
        }
        Holder heir = pick(List.of(now.holder(), now.holder(), Holder.NOBODY));
        world.children(specimen).forEach(child -> move(child, heir));
        return move + ", and its applications to " + heir;
    }

    /** A set would undo at once what is done to its applications. */
    String writeByHand(ModelObject specimen) {
        if (!specimen.read().set().isEmpty()) {
            return "nothing";
        }
        specimen.writeByHand(edited(specimen, false));
        return "write " + specimen + " by hand";
    }

    String deleteByHand(ModelObject specimen) {
        if (!specimen.read().set().isEmpty()) {
            return "nothing";
        }
        specimen.deleteByHand();
        return "delete " + specimen + " by hand";
    }
}
