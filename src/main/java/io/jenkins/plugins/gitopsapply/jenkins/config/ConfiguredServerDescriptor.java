package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import hudson.Util;
import hudson.model.Describable;
import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.steps.arguments.FormLabels;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What the forms of an Argo CD server and a Git host share. */
@Restricted(NoExternalUse.class)
public abstract class ConfiguredServerDescriptor<T extends ConfiguredServer & Describable<T>> extends Descriptor<T> {
    private static final Duration TEST_TIMEOUT = Duration.ofSeconds(15);

    protected ConfiguredServerDescriptor(Class<T> type) {
        super(type);
    }

    /** For the form's text area. */
    public String lines(@Nullable List<String> values) {
        return String.join("\n", Util.fixNull(values));
    }

    protected static void checkPermission(@Nullable Item item) {
        if (item == null) {
            Jenkins.get().checkPermission(Jenkins.ADMINISTER);
        } else {
            item.checkPermission(Item.CONFIGURE);
        }
    }

    protected static FormValidation warnOfPlainHttp(String address) {
        return address.startsWith("http:")
                ? FormValidation.warning("Over plain HTTP, anyone on the network can read the credential.")
                : FormValidation.ok();
    }

    /** Runs Test connection, with the credentials that the folder or Jenkins has. The caller checks the permission. */
    protected final FormValidation test(
            @Nullable AbstractFolder<?> folder, BiFunction<CredentialSource, RunContext, FormValidation> connect) {
        return validate(() -> {
            try (var log = new RunLog(line -> {})) {
                return connect.apply(
                        new CredentialSource.OfGroup(folder == null ? Jenkins.get() : folder),
                        RunContext.starting(RunOptions.of(RunAction.PLAN, TEST_TIMEOUT), log));
            }
        });
    }

    protected final FormValidation validate(Supplier<FormValidation> check) {
        try {
            return check.get();
        } catch (Failure e) {
            return FormValidation.error(labels().spellIn(e.explanation().text()));
        }
    }

    /** How messages name the form's fields. */
    protected ArgumentNames labels() {
        return FormLabels.of(clazz);
    }
}
