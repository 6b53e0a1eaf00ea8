package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static java.util.Objects.requireNonNull;

import groovy.lang.Closure;
import hudson.Extension;
import java.io.IOException;
import org.jenkinsci.plugins.workflow.cps.CpsScript;
import org.jenkinsci.plugins.workflow.cps.DSL;
import org.jenkinsci.plugins.workflow.cps.GlobalVariable;
import org.jenkinsci.plugins.workflow.flow.FlowExecutionOwner;
import org.jenkinsci.plugins.workflow.steps.StepDescriptor;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Lets {@code gitopsPromote} be called with a block or without. A Pipeline step either needs a block or refuses one, but a
 * script looks for a global variable first, and this one passes the call on to the step that fits.
 */
@SuppressWarnings("deprecation") // Its replacement would add the variant plugin as a dependency.
@Extension(optional = true)
@Restricted(NoExternalUse.class)
public final class OptionalBlock extends GlobalVariable {
    @Override
    public String getName() {
        return PromoteStep.NAME;
    }

    @Override
    public Object getValue(CpsScript script) throws IOException {
        var build = (FlowExecutionOwner.Executable) requireNonNull(script.$build());
        return new PromoteCall(requireNonNull(build.asFlowExecutionOwner()));
    }

    /** Groovy calls {@link #call} for {@code gitopsPromote(…)}. */
    public static final class PromoteCall extends DSL {
        private static final long serialVersionUID = 1;

        PromoteCall(FlowExecutionOwner owner) {
            super(owner);
        }

        public @Nullable Object call(Object... arguments) {
            boolean block = arguments.length > 0 && arguments[arguments.length - 1] instanceof Closure;
            return invokeMethod((block ? PromoteAndCheckStep.class : PromoteStep.class).getName(), arguments);
        }

        /** Pipeline warns of a step that answers to another name than the script has called. */
        @Override
        protected @Nullable Object invokeStep(StepDescriptor step, String name, Object arguments) {
            return super.invokeStep(step, PromoteStep.NAME, arguments);
        }
    }
}
