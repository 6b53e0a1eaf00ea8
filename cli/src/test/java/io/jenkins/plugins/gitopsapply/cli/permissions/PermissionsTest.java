package io.jenkins.plugins.gitopsapply.cli.permissions;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PermissionsTest {
    @TempDir
    Path folder;

    static Stream<PermissionRow> rows() throws IOException {
        return PermissionRow.all().stream().filter(row -> !row.needsOverride());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void aTaskNeedsExactlyThePermissionsInItsRow(PermissionRow row) {
        row.check(folder);
    }

    @Test
    void thePagesProjectRoleCanDeploy() throws IOException {
        var attempt = new TaskAttempt(folder);
        var workload = new Workload();
        String roles = Files.readString(Path.of("docs/permissions.md"))
                .replaceFirst("(?s).*```yaml\n(.*?)```.*", "$1")
                .replace("shop", attempt.name);
        String project = Manifests.project(attempt.name, "").replace("spec: {}", "spec:")
                + ("sourceRepos: ['*']\ndestinations: [{server: '*', namespace: '*'}]\n" + roles).indent(2);
        String token = attempt.given(project)
                .asAdmin("token create --role ci --project " + attempt.name)
                .strip();

        attempt.declaring(workload.manifest("", "main", "project: " + attempt.name))
                .running(
                        "apply -f in.yaml --sync --wait",
                        "apply --revision HEAD --sync --wait --name " + workload.name())
                .runAs(token)
                .succeeded();

        assertThat(workload.liveValue()).isEqualTo("1");
    }
}
