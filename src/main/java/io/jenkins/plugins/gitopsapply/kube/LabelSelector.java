package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A Kubernetes label selector, for objects that no server will filter. */
@Restricted(NoExternalUse.class)
public final class LabelSelector {
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*([\\w./-]+)");
    private static final Pattern EQUALITY = Pattern.compile("([\\w./-]+)\\s*(==?|!=)\\s*([\\w.-]*)");
    private static final Pattern MEMBERSHIP = Pattern.compile("([\\w./-]+)\\s+(in|notin)\\s*\\(([\\w.,\\s-]+)\\)");

    public static final LabelSelector ANY = new LabelSelector("");

    private final String text;
    private final List<Predicate<JsonNode>> requirements;

    public LabelSelector(String text) {
        this.text = text;
        this.requirements = text.isEmpty()
                ? List.of()
                : Stream.of(COMMA_OUTSIDE_BRACKETS.split(text, -1))
                        .map(part -> requirement(part.strip(), text))
                        .toList();
    }

    private static Predicate<JsonNode> requirement(String part, String whole) {
        Matcher presence = PRESENCE.matcher(part);
        if (presence.matches()) {
            return labels -> labels.has(presence.group(2)) == presence.group(1).isEmpty();
        }
        Matcher match = Stream.of(EQUALITY, MEMBERSHIP)
                .map(form -> form.matcher(part))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        "\"" + whole + "\" is not a label selector.",
                        "Write it like team=shop,env!=prod or env in (dev,test)."));
        Set<String> values = new HashSet<>(List.of(match.group(3).strip().split("\\s*,\\s*", -1)));
        boolean wanted = !Set.of("!=", "notin").contains(match.group(2));
        return labels -> values.contains(labels.path(match.group(1)).textValue()) == wanted;
    }

    public boolean matches(JsonNode object) {
        return accepts(object.at("/metadata/labels"));
    }

    public boolean accepts(JsonNode labels) {
        return requirements.stream().allMatch(requirement -> requirement.test(labels));
    }

    public String text() {
        return text;
    }
}
