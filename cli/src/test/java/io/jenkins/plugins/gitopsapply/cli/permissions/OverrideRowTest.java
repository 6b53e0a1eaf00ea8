package io.jenkins.plugins.gitopsapply.cli.permissions;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It changes what a sync needs, for every account.")
class OverrideRowTest {
    private static final String SETTING = "application.sync.requireOverridePrivilegeForRevisionSync";

    @Test
    void aSyncToACommitNeedsExactlyThePermissionsInItsRow(@TempDir Path folder) throws IOException {
        assumeTrue(ManifestRun.atLeast(3, 3), "The setting is new in Argo CD 3.3.");
        PermissionRow row = PermissionRow.all().stream()
                .filter(PermissionRow::needsOverride)
                .findFirst()
                .orElseThrow();
        Account.set("configmaps", "argocd-cm", SETTING, "true");
        try {
            row.check(folder);
        } finally {
            Account.set("configmaps", "argocd-cm", SETTING, null);
        }
    }
}
