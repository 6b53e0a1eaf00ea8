package io.jenkins.plugins.gitopsapply.jenkins;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.ExtensionList;
import hudson.model.FreeStyleProject;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.StepBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GetStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.structs.describable.DescribableParameter;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

@SharedJenkins
class FormsTest {
    /** Values for the arguments whose form offers a choice. */
    private static final Map<String, String> CHOICES =
            Map.of("action", "plan", "onDrift", "fail", "server", "lab", "kind", "Cluster");

    /** A step that only reads refuses these, and its form lacks them. */
    private static final Set<String> NOT_FOR_GET = Set.of("action", "expectPlan", "onDrift");

    /** A step in which every argument differs from its default. */
    static <T> T withEveryArgument(Class<T> type) {
        var model = DescribableModel.of(type);
        var required = new HashMap<String, Object>();
        model.getParameters().stream()
                .filter(DescribableParameter::isRequired)
                .forEach(parameter -> required.put(parameter.getName(), sample(parameter)));
        var arguments = new HashMap<String, Object>();
        for (DescribableParameter parameter : model.getParameters()) {
            String name = parameter.getName();
            var trial = new HashMap<>(required);
            trial.put(name, sample(parameter));
            boolean differs = DescribableModel.uninstantiate2_(model.instantiate(trial, TaskListener.NULL))
                    .getArguments()
                    .containsKey(name);
            arguments.put(name, differs ? sample(parameter) : false);
        }
        if (type == GetStep.class) {
            arguments.keySet().removeAll(NOT_FOR_GET);
        }
        return model.instantiate(arguments, TaskListener.NULL);
    }

    private static Object sample(DescribableParameter parameter) {
        String type = parameter.getRawType().getTypeName().replaceAll("[a-z]+\\.", "");
        return switch (type) {
            case "boolean", "Boolean" -> true;
            case "int", "Integer" -> 7;
            case "List<String>" -> new ArrayList<>(List.of("/spec/info", "a[name=b]"));
            case "Map<String, String>" -> new LinkedHashMap<>(Map.of("TAG", "a=b"));
            case "Map<String, Object>" ->
                new Yaml()
                        .load(
                                "source: {targetRevision: '1.10', helm: {valuesObject: {'on': true, list: [1, 'a: b']}}}");
            default -> CHOICES.getOrDefault(parameter.getName(), "<b>" + parameter.getName());
        };
    }

    /** A freestyle builder has its step's own form, so one page tries both for every step. */
    @Test
    void everyStepHasABuilderAndComesBackFromItsFormUnchanged(Controller jenkins) throws Exception {
        FreeStyleProject job = jenkins.rule().createFreeStyleProject(Lab.unique("forms"));
        var steps = new ArrayList<Step>();
        for (StepBuilder.StepBuilderDescriptor builder :
                ExtensionList.lookup(StepBuilder.StepBuilderDescriptor.class)) {
            Step step = withEveryArgument(builder.getStepDescriptor().clazz.asSubclass(Step.class));
            steps.add(step);
            job.getBuildersList()
                    .add(DescribableModel.of(builder.clazz).instantiate(Map.of("step", step), TaskListener.NULL));
        }
        assertThat(steps.stream().<StepDescriptor>map(Step::getDescriptor))
                .containsExactlyInAnyOrderElementsOf(ExtensionList.lookup(GitOpsStepDescriptor.class).stream()
                        .filter(descriptor -> !descriptor.takesImplicitBlockArgument())
                        .toList());

        jenkins.submitUnchanged(job.getUrl() + "configure");
        assertThat(job.getBuildersList().stream()
                        .map(builder -> ((StepBuilder<?>) builder).getStep())
                        .toList())
                .usingRecursiveComparison()
                .isEqualTo(steps);
    }

    @Test
    void theSnippetGeneratorWritesOnlyWhatWasSet(Controller jenkins) throws Exception {
        var tester = new SnippetizerTester(jenkins.rule());
        var step = new ApplicationStep();
        step.setFile("web.yaml");
        step.setVars(new LinkedHashMap<>(Map.of("TAG", "v1")));
        step.setSync(true);
        tester.assertRoundTrip(step, "argocdApplication file: 'web.yaml', sync: true, vars: [TAG: 'v1']");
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
