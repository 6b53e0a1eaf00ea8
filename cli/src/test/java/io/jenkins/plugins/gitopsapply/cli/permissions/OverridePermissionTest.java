package io.jenkins.plugins.gitopsapply.cli.permissions;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.argocd.Argo;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It changes what a sync needs, for every account.")
class OverridePermissionTest {
    private static final String SETTING = "application.sync.requireOverridePrivilegeForRevisionSync";

    @Test
    void aSyncToACommitNeedsExactlyThePermissionsInItsRow(@TempDir Path folder) throws IOException {
        assumeTrue(Argo.atLeast(3, 3), "The setting is new in Argo CD 3.3.");
        Row row = Row.all().stream().filter(Row::needsOverride).findFirst().orElseThrow();
        Account.set("configmaps", "argocd-cm", SETTING, "true");
        try {
            row.check(folder);
        } finally {
            Account.set("configmaps", "argocd-cm", SETTING, null);
        }
    }
}
