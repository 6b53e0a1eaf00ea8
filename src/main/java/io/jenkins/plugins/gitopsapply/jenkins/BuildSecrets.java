package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;

import com.cloudbees.plugins.credentials.CredentialsParameterValue;
import hudson.EnvVars;
import hudson.model.AbstractBuild;
import hudson.model.ParameterValue;
import hudson.model.ParametersAction;
import hudson.model.Run;
import hudson.util.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jenkinsci.plugins.workflow.steps.EnvironmentExpander;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds the values that a build treats as secret. Jenkins masks them on the console at most, never in an artifact. */
@Restricted(NoExternalUse.class)
public final class BuildSecrets {
    private BuildSecrets() {}

    /** Needs no agent. */
    public static List<String> of(StepContext step) throws IOException, InterruptedException {
        EnvironmentExpander blocks = requireNonNull(step.get(EnvironmentExpander.class));
        var history = new History(blocks.getSensitiveVariables());
        blocks.expand(history);
        Stream<String> current = values(
                requireNonNull(step.get(Run.class)),
                blocks.getSensitiveVariables(),
                requireNonNull(step.get(EnvVars.class)));
        return maskable(Stream.concat(current, history.sensitiveValues.stream()));
    }

    static List<String> of(AbstractBuild<?, ?> run, EnvVars environment) {
        // A freestyle binding doubles each dollar sign, which the launcher of a program undoes.
        return maskable(values(run, run.getSensitiveBuildVariables(), environment)
                .flatMap(value -> Stream.of(value, value.replace("$$", "$"))));
    }

    private static Stream<String> values(Run<?, ?> run, Set<String> sensitive, EnvVars environment) {
        var names = new TreeSet<>(sensitive);
        var passwords = new ArrayList<String>();
        for (ParametersAction parameters : run.getActions(ParametersAction.class)) {
            for (ParameterValue parameter : parameters.getAllParameters()) {
                if (parameter instanceof CredentialsParameterValue) {
                    // It counts as sensitive, but holds only an id.
                    names.remove(parameter.getName());
                } else if (parameter.isSensitive()) {
                    names.add(parameter.getName());
                }
                // The environment has it with its dollar signs expanded.
                if (parameter.getValue() instanceof Secret password) {
                    passwords.add(password.getPlainText());
                }
            }
        }
        return Stream.concat(passwords.stream(), names.stream().map(name -> environment.get(name, "")));
    }

    private static List<String> maskable(Stream<String> values) {
        return values.filter(value -> !value.isEmpty()).distinct().toList();
    }

    /** Notes every value that a sensitive variable is given, since an inner block may reuse an outer one's name. */
    private static final class History extends EnvVars {
        private static final long serialVersionUID = 1;

        private final TreeSet<String> sensitive;
        private final ArrayList<String> sensitiveValues = new ArrayList<>();

        History(Set<String> sensitive) {
            this.sensitive = new TreeSet<>(sensitive);
        }

        @Override
        public String put(String name, String value) {
            if (sensitive.contains(name)) {
                sensitiveValues.add(value);
            }
            return super.put(name, value);
        }
    }
}
