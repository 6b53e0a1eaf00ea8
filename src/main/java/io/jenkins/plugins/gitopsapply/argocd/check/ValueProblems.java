package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reports the values of a manifest that would not arrive as they are written. Each sentence begins with the path. */
@Restricted(NoExternalUse.class)
public final class ValueProblems {
    private final Document document;
    private final Problems problems;
    private final RunLog log;
    private final boolean warnOnly;
    private @Nullable JsonNode masked;

    public ValueProblems(Document document, Problems problems, RunLog log, boolean warnOnly) {
        this.document = document;
        this.problems = problems;
        this.log = log;
        this.warnOnly = warnOnly;
    }

    Document document() {
        return document;
    }

    void refuse(String pointer, String rest) {
        if (warnOnly) {
            warn(pointer, rest);
        } else {
            problems.addAbout(document, pointer, rest);
        }
    }

    void warn(String pointer, String rest) {
        log.warn(document.about(pointer, Document.dotted(pointer) + " " + rest));
    }

    /** The value as a report shows it. A message may quote only what is left there. */
    String shown(String pointer) {
        if (masked == null) {
            masked = Redaction.of(document.tree(), log.secrets(), Set.of());
        }
        return Json.text(masked, pointer);
    }
}
