package io.jenkins.plugins.gitopsapply.report;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A line of a run's timeline, at an ISO 8601 instant. */
@Restricted(NoExternalUse.class)
public record Event(String time, String text) {}
