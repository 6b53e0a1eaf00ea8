package io.jenkins.plugins.gitopsapply.jenkins.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import hudson.ExtensionList;
import hudson.model.Result;
import hudson.security.ACL;
import hudson.security.ACLContext;
import io.jenkins.plugins.casc.ConfigurationAsCode;
import io.jenkins.plugins.casc.yaml.YamlSource;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import jenkins.model.ModifiableTopLevelItemGroup;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jvnet.hudson.test.JenkinsRule;

/** For tests of how servers are configured, and of what the jobs of a folder then get. */
public final class Configurations {
    private Configurations() {}

    /** The lab's Argo CD, under another name. */
    public static ArgoCdServer server(String name, String credentialsId) {
        var server = new ArgoCdServer(name, Lab.setting("ARGOCD"));
        server.setCredentialsId(credentialsId);
        return server;
    }

    public static void configureAsCode(String yaml) {
        ConfigurationAsCode.get()
                .configureWith(YamlSource.of((InputStream) new ByteArrayInputStream(yaml.getBytes(UTF_8))));
    }

    /** Replaces the global servers with these YAML maps. */
    public static void declareServers(String... servers) {
        configureAsCode("unclassified: {gitOpsApply: {argocdServers: [" + String.join(", ", servers) + "]}}");
    }

    public static String exportAsCode() throws Exception {
        var export = new ByteArrayOutputStream();
        ConfigurationAsCode.get().export(export);
        return export.toString(UTF_8);
    }

    /** The log of a new Pipeline in a folder. */
    @SuppressWarnings("try")
    public static String build(Controller jenkins, ModifiableTopLevelItemGroup place, Result expected, String script)
            throws Exception {
        try (ACLContext ignored = ACL.as2(ACL.SYSTEM2)) {
            var job = (WorkflowJob) place.createProject(
                    ExtensionList.lookupSingleton(WorkflowJob.DescriptorImpl.class), Lab.unique("job"), true);
            job.setDefinition(new CpsFlowDefinition(script, true));
            return JenkinsRule.getLog(jenkins.rule().buildAndAssertStatus(expected, job));
        }
    }
}
