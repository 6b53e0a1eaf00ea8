package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Adds their previews to the decisions about declared Applications. */
final class Previews {
    private Previews() {}

    /** @param decisions one for each of {@code all}, in the same order */
    static List<Decision> add(
            List<Decision> decisions, List<Declared> all, Map<Subject, JsonNode> observed, Planning planning) {
        Settings settings = planning.settings();
        var previews = new ArrayList<Preview>();
        for (int i = 0; i < all.size(); i++) {
            JsonNode live = observed.getOrDefault(all.get(i).subject(), MissingNode.getInstance());
            JsonNode object = all.get(i).over(live).object();
            // The live resources hold the values that the secret variables had last time.
            Applications.learnSecrets(live, live, planning.context().secrets());
            previews.add(new Preview(
                    decisions.get(i).change(),
                    Applications.id(object, planning.server()),
                    live,
                    object.path("spec"),
                    settings.has(Settings.Switch.SYNC_PRUNE)));
        }
        List<Change> changes = Preview.of(previews, settings.has(Settings.Switch.PREVIEW_BY_COPY), planning.client());
        return IntStream.range(0, all.size())
                .mapToObj(i -> new Decision(
                        changes.get(i),
                        decisions.get(i).goal(),
                        decisions.get(i).writes()))
                .toList();
    }
}
