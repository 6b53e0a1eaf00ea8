package io.jenkins.plugins.gitopsapply.plan.masking;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.plan.masking.SecretPattern.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The secret values of one run, so that no text shows them, plain or encoded. */
@Restricted(NoExternalUse.class)
public final class Secrets {
    public static final String MASK = "(masked)";

    /** Manifests and messages are full of these, whatever is secret. */
    private static final Pattern COMMON =
            Pattern.compile("(?is).{0,3}|true|false|null|none|default|admin|root|user|name|main|master|https?"
                    + "|argocd|flux|jenkins|cluster|server|password|secret|token");

    private static final Pattern WORD = Pattern.compile("(?s).{0,5}|[A-Za-z][a-z]{0,9}");

    private final Set<SecretPattern> given = ConcurrentHashMap.newKeySet();
    private final Set<SecretPattern> indirect = ConcurrentHashMap.newKeySet();
    private final Set<SecretPattern> all = ConcurrentHashMap.newKeySet();

    /** Adds the value of a credential or a secret variable. */
    public void add(String value) {
        add(SecretPattern.of(value, Scope.ANYWHERE));
    }

    /**
     * Adds a value that was not given to this run, but that the build or an object's record calls secret. The input
     * may have a short or common one by chance, so that counts only as a whole word, or as a whole value.
     */
    public void addIndirect(String value) {
        Scope scope = isCommon(value)
                ? Scope.WHOLE_VALUE
                : WORD.matcher(value.strip()).matches() ? Scope.WHOLE_WORD : Scope.ANYWHERE;
        List<SecretPattern> patterns = SecretPattern.of(value, scope);
        indirect.addAll(patterns);
        add(patterns);
    }

    private void add(List<SecretPattern> patterns) {
        given.addAll(patterns);
        all.addAll(patterns);
    }

    /** Adds a value that was met under a secret name, which a server may echo in an error. */
    public void suspect(String value) {
        if (value.length() >= SecretPattern.DISTINCTIVE && !isCommon(value)) {
            all.addAll(SecretPattern.of(value, Scope.ANYWHERE));
        }
    }

    private static boolean isCommon(String value) {
        return COMMON.matcher(value.strip()).matches();
    }

    /** Whether the text holds a value from {@link #addIndirect}. */
    public boolean hasIndirect(String text) {
        return !find(text, indirect).isEmpty();
    }

    /** The {@link Leaves} of a tree that hold one. */
    public Set<String> indirectLeaves(JsonNode tree) {
        return Leaves.of(tree).entrySet().stream()
                .filter(leaf -> !leaf.getValue().isBoolean()
                        && hasIndirect(leaf.getValue().asText()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** A copy in which all that is suspected so far counts as given, and so is masked in diffs under any name. */
    public Secrets includingSuspects() {
        var strict = new Secrets();
        strict.add(List.copyOf(all));
        return strict;
    }

    public String mask(String text) {
        return maskExcept(text, part -> false);
    }

    /** @param known whether the text's readers have this secret part of it anyway */
    public String maskExcept(String text, Predicate<String> known) {
        List<SecretSpan> spans = find(text, all);
        spans.addAll(UrlSecrets.find(text));
        spans.removeIf(span -> known.test(text.substring(span.start(), span.end())));
        return SecretSpan.replace(text, spans, value -> MASK);
    }

    /** Finds only what was given, so that the result does not depend on which objects were read before. */
    public List<SecretSpan> findGiven(String text) {
        return find(text, given);
    }

    /** For a key, or the name of something. A short secret inside a longer one, or a common secret, is there by chance. */
    public String maskName(String name) {
        List<SecretSpan> spans = findGiven(name);
        spans.removeIf(span -> isCommon(span.value())
                || (span.value().length() < SecretPattern.DISTINCTIVE
                        && !span.value().equals(name)));
        return SecretSpan.replace(name, spans, value -> MASK);
    }

    static boolean hasMask(String text) {
        return text.contains("(masked");
    }

    private static List<SecretSpan> find(String text, Set<SecretPattern> patterns) {
        var spans = new ArrayList<SecretSpan>();
        patterns.forEach(pattern -> spans.addAll(pattern.find(text)));
        return spans;
    }
}
