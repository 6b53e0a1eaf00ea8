package io.jenkins.plugins.gitopsapply.jenkins.stored;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.ExtensionList;
import hudson.model.Descriptor;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.argocd.token.Series;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.jenkins.console.ColorNote;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.steps.GitOpsStepDescriptor;
import io.jenkins.plugins.gitopsapply.jenkins.token.Lease;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import jenkins.model.GlobalConfiguration;
import org.jenkinsci.plugins.structs.SymbolLookup;
import org.jenkinsci.plugins.structs.describable.DescribableModel;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.junit.jupiter.api.Test;
import org.kohsuke.stapler.DataBoundSetter;
import org.springframework.beans.BeanWrapperImpl;

@SharedJenkins
class StepInterfaceTest {
    private static final String PACKAGE = BuildContext.class.getPackageName();

    @Test
    void everyStepSymbolAndArgumentIsStillThere(Controller jenkins) {
        Stream<Descriptor<?>> descriptors = jenkins.rule().jenkins.getExtensionList(Descriptor.class).stream()
                .filter(descriptor -> descriptor.clazz.getPackageName().startsWith(PACKAGE))
                .map(descriptor -> (Descriptor<?>) descriptor);

        Promised.checkListing("steps.txt", descriptors.flatMap(StepInterfaceTest::lines));
    }

    private static Stream<String> lines(Descriptor<?> descriptor) {
        String name = descriptor instanceof StepDescriptor step
                ? step.getFunctionName() + (step.takesImplicitBlockArgument() ? "{}" : "")
                : descriptor.clazz.getSimpleName() + SymbolLookup.getSymbolValue(descriptor);
        if (descriptor instanceof GlobalConfiguration) {
            return Stream.of(descriptor.clazz.getDeclaredMethods())
                    .filter(method -> method.isAnnotationPresent(DataBoundSetter.class))
                    .map(method -> name + " " + method.getName() + " "
                            + simple(method.getGenericParameterTypes()[0].getTypeName()));
        }
        DescribableModel<?> model = DescribableModel.of(descriptor.clazz);
        var required = new HashMap<String, Object>();
        model.getParameters().stream()
                .filter(parameter -> parameter.isRequired() && parameter.getErasedType() == String.class)
                .forEach(parameter -> required.put(parameter.getName(), "x"));
        Object bare = model.instantiate(required, TaskListener.NULL);
        return model.getParameters().stream()
                .map(parameter -> name + " " + parameter.getName() + " "
                        + simple(parameter.getRawType().getTypeName())
                        + (parameter.isRequired() ? ", required" : ", default " + value(bare, parameter.getName())));
    }

    /** To a Pipeline, an array is a list. */
    private static String simple(String type) {
        return type.replaceAll("[a-z]+\\.", "").replace("String[]", "List<String>");
    }

    private static String value(Object bean, String property) {
        return String.valueOf(new BeanWrapperImpl(bean).getPropertyValue(property));
    }

    /** A paused Pipeline or a build's log keeps these objects in Java's serial form, which knows a field by its class, name and type. */
    @Test
    void whatAPausedPipelineKeepsHasTheSameFields(Controller jenkins) throws ClassNotFoundException {
        var types = new ArrayList<Class<?>>(List.of(Lease.class, Series.class, ColorNote.class));
        for (String name : List.of(
                "steps.GitOpsExecution",
                "promote.PromoteExecution",
                "promote.PromoteExecution$BlockCallback",
                "promote.PromoteExecution$PromotionEnded",
                "token.TokenBlock",
                "token.TokenBlock$Ending",
                "token.TokenBlock$Variable",
                "token.TokenMask",
                "token.KeepTokenStep$Execution")) {
            types.add(Class.forName(PACKAGE + "." + name));
        }
        ExtensionList.lookup(GitOpsStepDescriptor.class).forEach(step -> types.add(step.clazz));
        assertThat(types.stream()
                        .flatMap(
                                type -> Stream.of(ObjectStreamClass.lookup(type).getFields()))
                        .<Class<?>>map(ObjectStreamField::getType))
                .as("the plugin's classes that stored fields refer to")
                .filteredOn(field -> field.getName().contains("gitopsapply"))
                .allMatch(field -> types.stream().anyMatch(field::isAssignableFrom));

        Promised.checkListing(
                "serial-form.txt",
                types.stream()
                        .flatMap(type -> Stream.<Class<?>>iterate(
                                type, each -> each.getName().contains("gitopsapply"), Class::getSuperclass))
                        .map(ObjectStreamClass::lookup)
                        .flatMap(type -> Stream.concat(
                                        Stream.of("version " + type.getSerialVersionUID()),
                                        Stream.of(type.getFields())
                                                .map(field -> field.getName() + " "
                                                        + field.getType().getSimpleName()))
                                .map(line ->
                                        type.getName().replace("io.jenkins.plugins.gitopsapply.", "") + " " + line)));
    }
}
