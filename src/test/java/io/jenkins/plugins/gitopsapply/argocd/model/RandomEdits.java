package io.jenkins.plugins.gitopsapply.argocd.model;

import io.jenkins.plugins.gitopsapply.argocd.model.Declaration.Declarer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** What people do between two applies, drawn at random. Each edit returns its description. */
final class RandomEdits {
    private final ModelState state;
    private final Random random;
    private int versions;

    RandomEdits(ModelState state, Random random) {
        this.state = state;
        this.random = random;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Applications have the most ways to go wrong, so they are drawn more often. */
    ModelObject pickObject() {
        return pick(
                random.nextBoolean()
                        ? state.all()
                        : state.all().stream()
                                .filter(each -> each.is("Application", "ApplicationSet"))
                                .toList());
    }

    /** Gives every object a first declarer. */
    void declareAll() {
        state.all()
                .forEach(object -> move(
                        object,
                        pick(declarersFor(object).stream()
                                .filter(declarer -> declarer != Declarer.NOBODY)
                                .toList())));
    }

    String any() {
        ModelObject object = pickObject();
        Declaration now = state.declaration(object);
        return switch (random.nextInt(8)) {
            case 0 -> edit(object, false);
            case 1 ->
                edit(
                        pick(state.all().stream()
                                .filter(each ->
                                        each.is("Cluster", "Repository", "RepositoryCredentials", "TLSCertificate"))
                                .toList()),
                        true);
            case 2 -> writeByHand(object);
            case 3 -> deleteByHand(object);
            default ->
                move(
                        object,
                        pick(declarersFor(object).stream()
                                .filter(declarer -> declarer != now.declarer())
                                .toList()));
        };
    }

    private String edit(ModelObject object, boolean secret) {
        state.declare(object, edited(object, secret));
        return "edit " + object + ": " + state.declaration(object);
    }

    /** A change of the hidden value alone, or else of what Argo CD shows. */
    private Declaration edited(ModelObject object, boolean secret) {
        Declaration now = state.declaration(object);
        versions++;
        return secret
                ? new Declaration(now.declarer(), now.version(), versions)
                : new Declaration(now.declarer(), versions, now.secret());
    }

    /** A set and a parent that both hold one application would fight over it, so none goes from one to the other. */
    private List<Declarer> declarersFor(ModelObject object) {
        var declarers = new ArrayList<>(List.of(Declarer.NOBODY, Declarer.OWNER_A, Declarer.OWNER_B));
        Declarer now = state.declaration(object).declarer();
        if (object.is("Application") && now != Declarer.PARENT && !state.isInParentsFolder(object)) {
            declarers.addAll(List.of(Declarer.DELETING_SET, Declarer.KEEPING_SET));
        }
        if (object.is("Application", "AppProject")
                && state.set(now).isEmpty()
                && object.read().set().isEmpty()) {
            declarers.add(Declarer.PARENT);
        }
        return declarers;
    }

    private String move(ModelObject object, Declarer declarer) {
        Declaration now = state.declaration(object);
        state.declare(object, now.declaredBy(declarer));
        state.set(declarer)
                .filter(set -> state.declaration(set).declarer() == Declarer.NOBODY)
                .ifPresent(set -> move(set, pick(Declarer.OWNERS)));
        String move = "move " + object + " from " + now.declarer() + " to " + declarer;
        if (declarer != Declarer.NOBODY || state.children(object).isEmpty()) {
            return move;
        }
        Declarer successor = pick(List.of(now.declarer(), now.declarer(), Declarer.NOBODY));
        state.children(object).forEach(child -> move(child, successor));
        return move + ", and its applications to " + successor;
    }

    /** A set would undo at once what is done to its applications. */
    String writeByHand(ModelObject object) {
        if (!object.read().set().isEmpty()) {
            return "nothing";
        }
        object.writeByHand(edited(object, false));
        return "write " + object + " by hand";
    }

    String deleteByHand(ModelObject object) {
        if (!object.read().set().isEmpty()) {
            return "nothing";
        }
        object.deleteByHand();
        return "delete " + object + " by hand";
    }
}
