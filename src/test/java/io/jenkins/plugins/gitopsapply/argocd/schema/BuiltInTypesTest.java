package io.jenkins.plugins.gitopsapply.argocd.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BuiltInTypesTest {
    private static final Set<String> SERVERS_OWN =
            Set.of("status", "operation", "managedFields", "ownerReferences", "connectionState", "info");

    @Test
    void haveEveryFieldOfTheRealServerWithItsType() {
        RunContext context = RunContext.starting(
                        RunOptions.of(RunAction.PLAN, Duration.ofMinutes(1)), new RunLog(line -> {}))
                .silent();
        var client = new ArgoCdClient(ManifestRun.connection(ManifestRun.token()), context);
        Schema real = Schema.of(client, client.readServerInfo());

        for (String kind :
                List.of("Application", "ApplicationSet", "AppProject", "Cluster", "Repository", "RepoCreds")) {
            compare(kind, real.type("v1alpha1" + kind), Schema.builtIn().type("v1alpha1" + kind));
        }
    }

    private static void compare(String path, SchemaType real, SchemaType builtIn) {
        assertThat(builtIn.shape()).as(path).isEqualTo(real.shape());
        boolean container = real.shape() == SchemaType.Shape.LIST || real.shape() == SchemaType.Shape.MAP;
        for (String field : container ? List.of("*") : real.fields()) {
            if (!SERVERS_OWN.contains(field)) {
                assertThat(builtIn.child(field)).as(path + "." + field).isPresent();
                compare(
                        path + "." + field,
                        real.child(field).orElseThrow(),
                        builtIn.child(field).orElseThrow());
            }
        }
    }
}
