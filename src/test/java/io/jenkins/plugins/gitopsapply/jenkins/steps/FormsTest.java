package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.ExtensionList;
import hudson.model.Descriptor;
import hudson.model.FreeStyleProject;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ApplicationBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.StepBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormLabels;
import io.jenkins.plugins.gitopsapply.jenkins.token.TokenWrapper;
import io.jenkins.plugins.gitopsapply.jenkins.token.WithTokenStep;
import io.jenkins.plugins.gitopsapply.jenkins.wait.WaitStep;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.htmlunit.HttpMethod;
import org.htmlunit.WebRequest;
import org.htmlunit.html.DomNode;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.util.NameValuePair;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.structs.describable.DescribableParameter;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.steps.Step;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.jvnet.hudson.test.JenkinsRule;
import org.yaml.snakeyaml.Yaml;

@SharedJenkins
class FormsTest {
    private static final Set<Class<?>> ONLY_READ = Set.of(GetStep.class, WaitStep.class);

    /** A step that only reads refuses these, and its form lacks them. */
    private static final Set<String> NOT_FOR_READING = Set.of("action", "expectPlan", "onDrift");

    /** A step in which every argument differs from its default, and no text is among a list's choices. */
    static <T> T withEveryArgument(Class<T> type) {
        var model = DescribableModel.of(type);
        var required = new HashMap<String, Object>();
        model.getParameters().stream()
                .filter(DescribableParameter::isRequired)
                .forEach(parameter -> required.put(parameter.getName(), sample(parameter)));
        var arguments = new HashMap<String, Object>();
        for (DescribableParameter parameter : model.getParameters()) {
            String name = parameter.getName();
            var attempt = new HashMap<>(required);
            attempt.put(name, sample(parameter));
            boolean differs = DescribableModel.uninstantiate2_(model.instantiate(attempt, TaskListener.NULL))
                    .getArguments()
                    .containsKey(name);
            arguments.put(name, differs ? sample(parameter) : false);
        }
        if (ONLY_READ.contains(type)) {
            arguments.keySet().removeAll(NOT_FOR_READING);
        }
        return model.instantiate(arguments, TaskListener.NULL);
    }

    private static Object sample(DescribableParameter parameter) {
        String type = parameter.getRawType().getTypeName().replaceAll("[a-z]+\\.", "");
        return switch (type) {
            case "boolean" -> true;
            case "Boolean" -> false;
            case "int", "Integer" -> 7;
            case "String[]" -> new ArrayList<>(List.of("/spec/info", "a[name=b]"));
            case "Map<String, String>" -> new LinkedHashMap<>(Map.of("TAG", "a=b"));
            case "Map<String, Object>" ->
                new Yaml()
                        .load(
                                "source: {targetRevision: '1.10', helm: {valuesObject: {'on': true, list: [1, 'a: b']}}}");
            default -> "<b>$" + parameter.getName();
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

        WithTokenStep token = withEveryArgument(WithTokenStep.class);
        job.getBuildWrappersList().add(new TokenWrapper(token));

        jenkins.submitUnchanged(job.getUrl() + "configure");

        assertThat(job.getBuildWrappersList().get(TokenWrapper.class).getToken())
                .usingRecursiveComparison()
                .isEqualTo(token);
        assertThat(job.getBuildersList().stream()
                        .map(builder -> ((StepBuilder<?>) builder).getStep())
                        .toList())
                .usingRecursiveComparison()
                .isEqualTo(steps);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vars       | TAG   | A line of "Variables" is not NAME=value
            retryLimit | three | "Retries of a failed sync" is not a whole number
            """)
    void aFormWithATypoIsRefusedWithAMessage(String field, String typo, String message, Controller jenkins)
            throws Exception {
        FreeStyleProject job = jenkins.rule().createFreeStyleProject(Lab.unique("forms"));
        Map<String, Object> builder = Map.of("$class", ApplicationBuilder.class.getName(), "step", Map.of(field, typo));
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            var request = new WebRequest(
                    URI.create(job.getAbsoluteUrl() + "configSubmit").toURL(), HttpMethod.POST);
            request.setRequestParameters(List.of(new NameValuePair("json", Json.write(Map.of("builder", builder)))));
            HtmlPage answer = browser.getPage(browser.addCrumb(request));

            assertThat(answer.getWebResponse().getStatusCode()).isEqualTo(400);
            assertThat(answer.asNormalizedText()).contains(message);
        }
        assertThat(job.getBuildersList()).isEmpty();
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
    void everyArgumentHasALabelAndHelpAndIsDocumented(Controller jenkins) throws Exception {
        var manual = new StringBuilder();
        try (Stream<Path> pages = Files.list(Path.of("docs"))) {
            for (Path page : pages.filter(Files::isRegularFile).toList()) {
                manual.append(Files.readString(page));
            }
        }
        var forms = new ArrayList<Descriptor<?>>(ExtensionList.lookup(GitOpsStepDescriptor.class));
        forms.add(Jenkins.get().getDescriptorOrDie(ArgoCdServer.class));
        forms.add(Jenkins.get().getDescriptorOrDie(GitHost.class));
        var missing = new ArrayList<String>();

        // Jenkins finds help only during a request.
        jenkins.rule().executeOnServer(() -> {
            for (Descriptor<?> form : forms) {
                Map<String, String> labels = FormLabels.of(form.clazz).spellings();
                for (DescribableParameter parameter :
                        DescribableModel.of(form.clazz).getParameters()) {
                    String name = parameter.getName();
                    String where = " of " + name + " in " + form.clazz.getSimpleName();
                    if (form.getHelpFile(name) == null) {
                        missing.add("help" + where);
                    }
                    if (labels.getOrDefault(name, "").length() < 3
                            && !(ONLY_READ.contains(form.clazz) && NOT_FOR_READING.contains(name))) {
                        missing.add("label" + where);
                    }
                    if (manual.indexOf("`" + name + "`") < 0) {
                        missing.add("docs" + where);
                    }
                }
            }

            return null;
        });

        assertThat(forms).hasSizeGreaterThan(2);
        assertThat(missing).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            steps.ApplicationStep/checkTimeout?value=soon                     | "Timeout"
            steps.ApplicationStep/checkHelmParameters?value=tag               | A line of "Helm parameters" is not NAME=value
            steps.ApplyStep/checkVars?value=tag                               | A line of "Variables" is not NAME=value
            steps.ProjectStep/checkSpec?value=a:%20b:%20c                     | "Spec"
            config.ArgoCdServer/testConnection?url=                           | has no "URL"
            config.ArgoCdServer/testConnection?url=&core=true                 | "Core mode, with no API server" needs "Kubeconfig"
            config.ArgoCdServer/testConnection?url=http://127.0.0.1:1         | Set "Credentials"
            """)
    void aFormsCheckNamesAFieldByItsLabel(String check, String message, Controller jenkins) throws Exception {
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            var request = new WebRequest(
                    URI.create(jenkins.rule().getURL() + "descriptorByName/" + BuildContext.class.getPackageName() + "."
                                    + check)
                            .toURL(),
                    HttpMethod.POST);
            HtmlPage answer = browser.getPage(browser.addCrumb(request));

            assertThat(answer.<DomNode>querySelector(".error").getTextContent()).contains(message);
        }
    }
}
