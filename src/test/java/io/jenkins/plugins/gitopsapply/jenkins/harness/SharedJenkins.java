package io.jenkins.plugins.gitopsapply.jenkins.harness;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * For tests that take a {@link Controller} as a parameter. They all run at the same time in one Jenkins, so a test that
 * changes what others rely on is {@code @Isolated} and puts it back.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Tag("concurrent")
@ExtendWith(SharedJenkins.Resolver.class)
public @interface SharedJenkins {
    final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Controller.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            // Skips the test where there is no lab, before anything boots.
            Lab.setting("DIR");
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Controller.class, type -> new Controller(), Controller.class);
        }
    }
}
