package io.jenkins.plugins.gitopsapply.jenkins;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.RollbackStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.SyncStep;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.steps.StepConfigTester;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

@SharedJenkins
class FormsTest {
    private static ApplicationStep everyArgument() {
        var step = new ApplicationStep();
        step.setAction("plan");
        step.setServer("lab");
        step.setCredentialsId("password");
        step.setName("web");
        step.setSpec(new Yaml()
                .load("source: {targetRevision: '1.10', helm: {valuesObject: {'on': true, list: [1, 'a: b']}}}"));
        step.setVars(new LinkedHashMap<>(Map.of("TAG", "a=b")));
        step.setSecretVars(new LinkedHashMap<>(Map.of("PASSWORD", "token")));
        step.setIgnore(new ArrayList<>(List.of("/spec/info", "spec.source.helm.parameters[name=a]")));
        step.setSync(true);
        step.setWait(true);
        step.setValidate(false);
        step.setCascade(false);
        step.setFailOnError(false);
        step.setTimeout("5m");
        step.setImage(new ArrayList<>(List.of("web=other:1")));
        step.setHelmParameters(new LinkedHashMap<>(Map.of("tag", "1")));
        step.setRollbackOnFailure(true);
        step.setPreview(true);
        return step;
    }

    @Test
    void aStepComesBackFromItsFormUnchanged(Controller jenkins) throws Exception {
        var project = new ProjectStep();
        project.setYaml("kind: AppProject\nmetadata: {name: \"<b>\"}\n");
        project.setSourceRepos(new ArrayList<>(List.of("*")));
        var sync = new SyncStep();
        sync.setName(new ArrayList<>(List.of("web", "api")));
        sync.setWait(false);
        var rollback = new RollbackStep();
        rollback.setHistoryId(0);
        for (GitOpsStep step : List.of(everyArgument(), sync, rollback, project)) {
            assertThat(new StepConfigTester(jenkins.rule()).configRoundTrip(step))
                    .usingRecursiveComparison()
                    .isEqualTo(step);
        }
    }

    @Test
    void theSnippetGeneratorWritesOnlyWhatWasSet(Controller jenkins) throws Exception {
        var tester = new SnippetizerTester(jenkins.rule());
        var step = new ApplicationStep();
        step.setFile("web.yaml");
        step.setVars(new LinkedHashMap<>(Map.of("TAG", "v1")));
        step.setSync(true);
        tester.assertRoundTrip(
                new StepConfigTester(jenkins.rule()).configRoundTrip(step),
                "argocdApplication file: 'web.yaml', sync: true, vars: [TAG: 'v1']");
        tester.assertGenerateSnippet(
                "{'stapler-class': '%s', name: 'shop', spec: 'sourceRepos: [a]', label: '', timeout: '10m'}"
                        .formatted(ProjectStep.class.getName()),
                "argocdProject name: 'shop', spec: [sourceRepos: ['a']]",
                null);
    }

    @Test
    void everyFieldHasHelpAndEveryArgumentIsDocumented(Controller jenkins) throws Exception {
        var manual = new StringBuilder();
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page : pages.filter(Files::isRegularFile).toList()) {
                manual.append(Files.readString(page));
            }
        }
        Stream<Class<?>> steps = jenkins.rule().jenkins.getExtensionList(GitOpsStepDescriptor.class).stream()
                .map(descriptor -> descriptor.clazz);
        assertThat(Stream.concat(steps, Stream.of(ArgoCdServer.class)))
                .hasSizeGreaterThan(2)
                .allSatisfy(type -> assertThat(DescribableModel.of(type).getParameters())
                        .allSatisfy(parameter -> {
                            assertThat(parameter.getHelp())
                                    .as("help for %s", parameter)
                                    .isNotBlank();
                            assertThat(manual.indexOf("`" + parameter.getName() + "`"))
                                    .as("%s in docs/", parameter)
                                    .isNotNegative();
                        }));
    }
}
