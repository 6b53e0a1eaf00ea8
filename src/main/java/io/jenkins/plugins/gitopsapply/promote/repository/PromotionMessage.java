package io.jenkins.plugins.gitopsapply.promote.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The message of a promotion's commit. Its trailers are a stored format: later runs read them to revert the promotion,
 * and to find that a later build has been here.
 *
 * @param targets by their {@link SourceFiles#identity}
 * @param reverts the promotion that this commit takes back
 */
@Restricted(NoExternalUse.class)
public record PromotionMessage(
        Map<String, TargetTrailers> targets,
        @Nullable BuildIdentity build,
        @Nullable String reverts) {
    private static final String BY = "Promoted-By";
    private static final String BUILD_URL = "Promoted-Build-URL";
    private static final String REVERTS = "Promotion-Reverts";
    private static final String TARGET = "Promoted-Target";
    private static final String IMAGE = "Promoted-Image";
    private static final String VALUE = "Promoted-Value";
    private static final Pattern TRAILER = Pattern.compile("([A-Za-z-]+): (.*)");
    private static final Pattern BUILD = Pattern.compile("(.+) #(\\d{1,9})");

    /** A commit that is no promotion has no targets. */
    static PromotionMessage parse(String message) {
        var targets = new LinkedHashMap<String, TargetTrailers>();
        var entry = new TargetTrailers(new ArrayList<>(), new ArrayList<>());
        BuildIdentity build = null;
        String reverts = null;
        for (MatchResult trailer : trailers(message)) {
            String value = trailer.group(2);
            switch (trailer.group(1)) {
                case TARGET ->
                    entry = targets.computeIfAbsent(
                            value, any -> new TargetTrailers(new ArrayList<>(), new ArrayList<>()));
                case IMAGE -> entry.images().add(value);
                case VALUE -> ValueLocation.parse(value).ifPresent(entry.values()::add);
                case REVERTS -> reverts = value;
                case BY -> {
                    Matcher by = BUILD.matcher(value);
                    build = by.matches()
                            ? new BuildIdentity(by.group(1), Integer.parseInt(by.group(2)), null, 0)
                            : null;
                }
                default -> {}
            }
        }
        return new PromotionMessage(targets, build, reverts);
    }

    /**
     * Only the last paragraph that names a target counts, so the user's own message cannot add any. A host may add more
     * paragraphs when it squashes.
     */
    private static List<MatchResult> trailers(String message) {
        return Stream.of(message.replace("\r\n", "\n").strip().split("\n\n", -1))
                .skip(1)
                .map(paragraph -> paragraph
                        .lines()
                        .map(TRAILER::matcher)
                        .filter(Matcher::matches)
                        .map(Matcher::toMatchResult)
                        .toList())
                .filter(trailers ->
                        trailers.stream().anyMatch(trailer -> trailer.group(1).equals(TARGET)))
                .reduce(List.of(), (earlier, later) -> later);
    }

    /**
     * The commit of these files. Its message has a secret only where the repository has that very text too, since later
     * runs cannot use a masked trailer. Folders and the places of values are taken from the repository, so they are never masked.
     */
    public CommitContent commit(String description, Map<String, FileContent> files, Secrets secrets) {
        UnaryOperator<String> shown = text -> secrets.maskExcept(text, part -> isIn(files, part));
        var masked = new LinkedHashMap<String, TargetTrailers>();
        targets.forEach((identity, entry) -> {
            String folder = folderOf(identity);
            masked.merge(
                    folder + shown.apply(identity.substring(folder.length())),
                    new TargetTrailers(entry.images().stream().map(shown).toList(), entry.values()),
                    TargetTrailers::plus);
        });
        return new CommitContent(
                files,
                new PromotionMessage(masked, build == null ? null : build.masked(secrets), reverts)
                        .text(secrets.mask(description)));
    }

    private static boolean isIn(Map<String, FileContent> files, String part) {
        return files.entrySet().stream()
                .anyMatch(file -> file.getKey().contains(part)
                        || file.getValue()
                                .bytes()
                                .filter(bytes -> new String(bytes, UTF_8).contains(part))
                                .isPresent());
    }

    private static String folderOf(String identity) {
        return identity.split(" \\(", 2)[0];
    }

    /** Those of one target. What follows its folder may be masked in part, such as a namespace that only the cluster knows. */
    Optional<TargetTrailers> trailersOf(String identity) {
        return Optional.ofNullable(targets.get(identity))
                .or(() -> targets.entrySet().stream()
                        .filter(target -> folderOf(target.getKey()).equals(folderOf(identity))
                                && identity.matches(Stream.of(target.getKey().split(Pattern.quote(Secrets.MASK), -1))
                                        .map(Pattern::quote)
                                        .collect(joining(".+"))))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    String text(String description) {
        var text = new StringBuilder(description.strip()).append("\n\n");
        BiConsumer<String, Object> add = (key, value) -> text.append(key)
                .append(": ")
                .append(value.toString().replaceAll("\\R", " "))
                .append('\n');
        Optional.ofNullable(build).ifPresent(by -> add.accept(BY, by));
        Optional.ofNullable(build).map(BuildIdentity::url).ifPresent(url -> add.accept(BUILD_URL, url));
        Optional.ofNullable(reverts).ifPresent(commit -> add.accept(REVERTS, commit));
        targets.forEach((identity, entry) -> {
            add.accept(TARGET, identity);
            entry.images().forEach(image -> add.accept(IMAGE, image));
            entry.values().forEach(value -> add.accept(VALUE, value));
        });
        return text.toString();
    }

    /**
     * @param images the names of the images that were promoted
     * @param values none where whole files were replaced: then all files of the commit are meant
     */
    public record TargetTrailers(List<String> images, List<ValueLocation> values) {
        public static TargetTrailers of(List<String> images, List<ValueEdit> edits) {
            boolean wholeFiles =
                    edits.stream().anyMatch(edit -> edit.location().key().isEmpty());
            return new TargetTrailers(
                    images,
                    wholeFiles
                            ? List.of()
                            : edits.stream()
                                    .filter(ValueEdit::changes)
                                    .map(ValueEdit::location)
                                    .toList());
        }

        /** For two targets of one identity, such as Applications that include different files of one folder. */
        public TargetTrailers plus(TargetTrailers other) {
            return new TargetTrailers(
                    Stream.concat(images.stream(), other.images.stream())
                            .distinct()
                            .toList(),
                    values.isEmpty() || other.values.isEmpty()
                            ? List.of()
                            : Stream.concat(values.stream(), other.values.stream())
                                    .distinct()
                                    .toList());
        }
    }
}
