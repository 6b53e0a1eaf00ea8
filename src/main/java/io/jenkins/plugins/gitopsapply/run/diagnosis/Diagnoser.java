package io.jenkins.plugins.gitopsapply.run.diagnosis;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Diagnosis;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One of an operation's clients, which is asked why an object's wait has failed or timed out. */
@FunctionalInterface
@Restricted(NoExternalUse.class)
public interface Diagnoser {
    /** Empty for an object of another system. It only reads, through a {@link DiagnosisReader}. */
    Optional<Diagnosis> diagnose(Subject subject);
}
