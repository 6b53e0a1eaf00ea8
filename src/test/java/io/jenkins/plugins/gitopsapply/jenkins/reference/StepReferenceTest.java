package io.jenkins.plugins.gitopsapply.jenkins.reference;

import static java.util.Comparator.comparing;

import hudson.ExtensionList;
import hudson.model.Descriptor;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.ExtraHeader;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.reference.ReferenceEntry;
import io.jenkins.plugins.gitopsapply.reference.ReferencePage;
import io.jenkins.plugins.gitopsapply.reference.ReferenceRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.structs.SymbolLookup;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.structs.describable.DescribableParameter;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;
import org.springframework.beans.BeanWrapperImpl;

/** Generates docs/steps.md and docs/settings.md from the forms and their help. */
@SharedJenkins
class StepReferenceTest {
    /** Parts of forms whose group is not named after their Jelly file. */
    private static final Map<String, String> GROUPS = Map.ofEntries(
            Map.entry("action", "Run"),
            Map.entry("server", "Argo CD connection"),
            Map.entry("connection", "Argo CD connection"),
            Map.entry("input", "Manifest"),
            Map.entry("variables", "Manifest"),
            Map.entry("sync", "Deploy"),
            Map.entry("syncing", "Sync"),
            Map.entry("retries", "Sync"),
            Map.entry("method", "Selection"),
            Map.entry("owner", "Token"),
            Map.entry("request", "Token"));

    @Test
    void theReferenceOfStepsIsWhatTheirFormsSay(Controller jenkins) throws Exception {
        List<GitOpsStepDescriptor> steps = ExtensionList.lookup(GitOpsStepDescriptor.class).stream()
                .sorted(comparing(StepDescriptor::getFunctionName))
                .toList();

        page(jenkins, "Argument", steps).check(Path.of("docs/steps.md"));
    }

    @Test
    void theReferenceOfSettingsIsWhatTheirFormsSay(Controller jenkins) throws Exception {
        List<Descriptor<?>> forms = List.of(
                Jenkins.get().getDescriptorOrDie(ArgoCdServer.class),
                Jenkins.get().getDescriptorOrDie(ExtraHeader.class),
                Jenkins.get().getDescriptorOrDie(GitHost.class));

        page(jenkins, "Setting", forms).check(Path.of("docs/settings.md"));
    }

    private static ReferencePage page(Controller jenkins, String noun, List<? extends Descriptor<?>> forms)
            throws Exception {
        var entries = new ArrayList<ReferenceEntry>();
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            var help = new HelpTexts(jenkins.rule(), browser);
            for (Descriptor<?> form : forms) {
                entries.add(entry(form, help));
            }
        }
        return new ReferencePage(List.of(noun, "Type", "Default", "Meaning"), entries);
    }

    /** An argument that a step inherits and refuses is not in its form, and so is left out. */
    private static ReferenceEntry entry(Descriptor<?> form, HelpTexts helpTexts) throws Exception {
        DescribableModel<?> model = DescribableModel.of(form.clazz);
        List<FormField> fields = FormField.of(form).stream()
                .filter(field -> model.getParameter(field.name()) != null)
                .toList();
        Map<String, String> help =
                helpTexts.of(form, fields.stream().map(FormField::name).toList());
        Object bare = withoutArguments(model);
        String name = form instanceof StepDescriptor step
                ? step.getFunctionName()
                : SymbolLookup.getSymbolValue(form).iterator().next();
        var rows = new ArrayList<ReferenceRow>();
        for (FormField field : fields) {
            DescribableParameter parameter = model.getParameter(field.name());
            String group = field.view().equals(FormField.MAIN_VIEW)
                    ? FormField.source(form.clazz, field.view()).toString()
                    : GROUPS.getOrDefault(field.view(), ReferencePage.title(field.view())) + " arguments";
            String code = "`" + field.name() + "`";
            String initial = parameter.isRequired() ? "required" : initial(bare, field);
            rows.add(new ReferenceRow(
                    code, group, List.of(code, type(parameter), initial, help.getOrDefault(field.name(), ""))));
        }
        return new ReferenceEntry(
                name, FormField.source(form.clazz, FormField.MAIN_VIEW).toString(), help.getOrDefault("", ""), rows);
    }

    private static Object withoutArguments(DescribableModel<?> model) {
        var required = new HashMap<String, Object>();
        model.getParameters().stream()
                .filter(parameter -> parameter.isRequired() && parameter.getErasedType() == String.class)
                .forEach(parameter -> required.put(parameter.getName(), "x"));
        return model.instantiate(required, TaskListener.NULL);
    }

    private static String initial(Object bare, FormField field) {
        Object value = new BeanWrapperImpl(bare).getPropertyValue(field.name());
        String text = value instanceof String || value instanceof Number || value instanceof Boolean
                ? value.toString()
                : field.placeholder();
        return text.isEmpty() ? "" : "`" + text + "`";
    }

    private static String type(DescribableParameter parameter) {
        Class<?> type = parameter.getErasedType();
        if (type.isArray() || Collection.class.isAssignableFrom(type)) {
            return "list";
        }
        return switch (type.getSimpleName()) {
            case "boolean", "Boolean" -> "boolean";
            case "int", "Integer", "long", "Long" -> "number";
            case "Map" -> "map";
            default -> "text";
        };
    }
}
