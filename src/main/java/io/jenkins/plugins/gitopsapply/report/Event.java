package io.jenkins.plugins.gitopsapply.report;

/** A line of a run's timeline, at an ISO 8601 instant. */
public record Event(String time, String text) {}
