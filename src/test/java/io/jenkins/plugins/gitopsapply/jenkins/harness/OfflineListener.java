package io.jenkins.plugins.gitopsapply.jenkins.harness;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Registered in META-INF/services, so that it runs before any test, the generated InjectedTest included. */
public final class OfflineListener implements LauncherSessionListener {
    @Override
    public void launcherSessionOpened(LauncherSession session) {
        Offline.apply();
    }
}
