package io.jenkins.plugins.gitopsapply.lab;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Ends a test run without the lab with a warning, since Maven would call it a success. */
public final class SkippedTestsWarning implements TestExecutionListener {
    private final AtomicInteger skipped = new AtomicInteger();

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getThrowable().map(Throwable::getMessage).orElse("").contains(Lab.MISSING)) {
            skipped.incrementAndGet();
        }
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        if (skipped.get() > 0) {
            String rule = "*".repeat(100);
            System.err.printf(
                    "%n%s%nWARNING: Tests or whole test classes that were SKIPPED, because the real servers are not up: %d.%n"
                            + "This run says nothing about them. bin/test starts the servers and runs every test.%n%s%n",
                    rule, skipped.get(), rule);
        }
    }
}
