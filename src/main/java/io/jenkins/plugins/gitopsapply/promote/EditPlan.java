package io.jenkins.plugins.gitopsapply.promote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.edit.WorkspaceFile;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.PastPromotion;
import io.jenkins.plugins.gitopsapply.promote.wait.UnnamedImages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link RequestedEdits}, with what they take from elsewhere read once, so that they can be made on any head. */
final class EditPlan {
    private final RequestedEdits requested;
    private final @Nullable FromImages from;
    private final Map<String, WorkspaceFile> files;
    private final Map<Subject, PastPromotion> lastPromotions = new ConcurrentHashMap<>();

    /** @param from the target whose running images are promoted */
    EditPlan(RequestedEdits requested, @Nullable PromotionTarget from) {
        this.requested = requested;
        this.from = from == null ? null : new FromImages(from, requested);
        this.files = requested.files() == null ? Map.of() : requested.files().read();
    }

    /** Makes the edits for one target. */
    TargetEdit apply(PromotionTarget target, RepositoryEditor editor, RepositoryEditor untouched, ConfigBranch branch) {
        SourceFiles source = target.files();
        var values = new ArrayList<ValueEdit>();
        List<String> names;

        if (requested.revert()) {
            values.addAll(revert(target, editor, branch));
            names = last(target, branch).trailers().images();
        } else {
            var images = new ArrayList<>(requested.images());
            if (from != null) {
                images.addAll(from.takenBy(target, untouched));
            }
            images.forEach(image -> values.addAll(editor.setImage(source, image)));
            names = images.stream().map(ImageReference::name).toList();
        }
        var set = new LinkedHashMap<String, List<ValueEdit>>();
        requested.set().forEach((place, value) -> set.put(place, editor.set(source, place, value)));
        set.values().forEach(values::addAll);
        set.values().removeIf(made -> made.stream().map(ValueEdit::location).noneMatch(editor::isSecret));
        Optional.ofNullable(requested.chartVersion())
                .ifPresent(version -> values.addAll(editor.setChartVersion(source, version)));
        if (!files.isEmpty()) {
            values.addAll(editor.replaceFolder(source, files));
        }
        return new TargetEdit(
                target,
                values,
                imagesOf(names, source, editor),
                imagesOf(names, source, untouched),
                from == null ? UnnamedImages.NONE : from.checkOthers(target, editor),
                set.keySet());
    }

    private static List<ImageReference> imagesOf(List<String> names, SourceFiles source, RepositoryEditor editor) {
        return names.stream()
                .flatMap(name -> editor.imageOf(source, name).stream())
                .toList();
    }

    /** After a revert there is nothing more to do, but its values must still hold. */
    private List<ValueEdit> revert(PromotionTarget target, RepositoryEditor editor, ConfigBranch branch) {
        PastPromotion last = last(target, branch);
        BranchHistory history = branch.history();
        Snapshot after = history.at(last.commit().id());
        List<ValueLocation> locations = last.values(history);
        String commit = Revisions.shortened(last.commit().id());
        Snapshot before = history.at(last.parent());
        List<ValueEdit> edits =
                last.isRevert() ? editor.standing(before, after, locations) : editor.restore(before, after, locations);
        if (edits.isEmpty()) {
            throw new Failure(
                    ErrorCode.SUPERSEDED,
                    "Someone has changed the values that its last promotion, " + commit + ", set.",
                    "Promote the values that it should have.");
        }
        return edits;
    }

    private PastPromotion last(PromotionTarget target, ConfigBranch branch) {
        return lastPromotions.computeIfAbsent(
                target.subject(),
                subject -> promotionsOf(target.files(), branch.history())
                        .findFirst()
                        .orElseThrow(() -> Failure.invalid(
                                "No recent commit on " + branch.address()
                                        + " is a promotion of it, so there is nothing to revert.",
                                "Promote the values that it should have.")));
    }

    /** The newest first, and without the values that other targets of the same identity got. */
    private static Stream<PastPromotion> promotionsOf(SourceFiles target, BranchHistory history) {
        // A file is judged at its newest promotion only, or each promotion of another target would cost a fetch.
        var own = new HashMap<String, Boolean>();
        return PastPromotion.of(target.identity(), history)
                .flatMap(past -> past
                        .narrowedTo(
                                value -> own.computeIfAbsent(
                                        value.file(),
                                        file -> Stream.of(past.commit().id(), past.parent())
                                                .anyMatch(commit -> target.mayEdit(history.at(commit), file))),
                                history)
                        .stream());
    }

    /** The promotion that a revert takes back; empty for any other edit. */
    Optional<String> reverted(PromotionTarget target) {
        return Optional.ofNullable(lastPromotions.get(target.subject()))
                .map(last -> requireNonNullElse(
                        last.message().reverts(), last.commit().id()));
    }

    /** The end state that was asked for, without secrets. It is the same before and after the push. */
    Stream<String> goal(TargetEdit edit, Secrets secrets) {
        ObjectNode wanted = Json.object()
                .put("target", edit.target().subject() + " " + edit.identity())
                .put("chartVersion", requested.chartVersion());
        reverted(edit.target())
                .ifPresentOrElse(
                        commit -> wanted.put("revert", commit),
                        () -> wanted.put("images", edit.images().toString()));
        ObjectNode set = wanted.putObject("set");
        requested
                .set()
                .forEach((place, value) -> set.put(place, edit.secretPlaces().contains(place) ? Secrets.MASK : value));
        Stream<String> contents = files.entrySet().stream()
                .map(file -> file.getKey() + " "
                        + Digest.sha256(
                                Redaction.ofYaml(new String(file.getValue().content(), UTF_8), secrets, hidden -> {})
                                        .getBytes(UTF_8)));
        return Stream.concat(Stream.of(Redaction.fingerprint(wanted, secrets.indirectLeaves(wanted))), contents);
    }

    /** What is set in a target, whatever the values. */
    String topic(TargetEdit edit) {
        return edit.identity() + " "
                + edit.images().stream().map(ImageReference::name).sorted().toList() + " "
                + requested.set().keySet() + (requested.chartVersion() == null ? "" : " chart");
    }

    /** The first line of the commit's message. */
    String describe(List<TargetEdit> edits) {
        String targets = edits.size() > 3
                ? edits.size() + " targets"
                : edits.stream()
                        .map(edit -> edit.target().subject().qualifiedName())
                        .collect(joining(", "));
        List<String> what = new ArrayList<>(edits.stream()
                .flatMap(edit -> edit.images().stream())
                .map(ImageReference::toString)
                .distinct()
                .toList());
        if (requested.revert()) {
            return "Revert " + targets + (what.isEmpty() ? "" : " to " + String.join(", ", what));
        }
        Optional.ofNullable(requested.chartVersion()).ifPresent(version -> what.add("chart " + version));
        requested.set().keySet().forEach(place -> what.add(place.substring(place.indexOf(':') + 1)));
        return "Promote " + (what.isEmpty() ? "manifests" : String.join(", ", what)) + " to " + targets;
    }
}
