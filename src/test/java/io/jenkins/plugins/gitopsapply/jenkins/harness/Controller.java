package io.jenkins.plugins.gitopsapply.jenkins.harness;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.domains.Domain;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import com.fasterxml.jackson.databind.JsonNode;
import hudson.EnvVars;
import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.Label;
import hudson.model.Node;
import hudson.model.Result;
import hudson.model.Run;
import hudson.slaves.DumbSlave;
import hudson.slaves.RetentionStrategy;
import hudson.tasks.Builder;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.GitOpsConfiguration;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.htmlunit.html.HtmlPage;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jenkinsci.plugins.workflow.support.steps.input.InputAction;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.fixtures.JenkinsSessionFixture;
import org.kohsuke.stapler.MetaClass;

/**
 * A real Jenkins with an agent in a JVM of its own, labelled {@code remote}. Its one Argo CD server, {@code lab}, is
 * the lab's behind nginx. It has the credentials {@code token} and {@code password}.
 */
public final class Controller implements AutoCloseable {
    private final CountDownLatch testsOver = new CountDownLatch(1);
    private final Thread session;
    private final JenkinsRule rule;

    Controller() {
        var started = new CompletableFuture<JenkinsRule>();
        session = new Thread(() -> serve(started), "Shared Jenkins");
        session.start();
        rule = started.join();
    }

    /** The harness keeps a Jenkins only for the length of one call, so that call lasts until the tests are over. */
    private void serve(CompletableFuture<JenkinsRule> started) {
        var fixture = new JenkinsSessionFixture();
        try {
            fixture.setUp(Controller.class.getName(), "serve");
            fixture.then(running -> {
                // For debugging, the harness has each view compiled anew whenever it is used, which is most of a page's
                // cost.
                MetaClass.NO_CACHE = false;
                configure();
                addAgent(running, "remote");
                started.complete(running);
                testsOver.await();
            });
            fixture.tearDown();
        } catch (Throwable e) {
            started.completeExceptionally(e);
        }
    }

    /** An agent in a JVM of its own, which stays offline once it is lost. */
    public static DumbSlave addAgent(JenkinsRule rule, String label) throws Exception {
        var environment = new EnvVars("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        // A node block saves its agent's environment with the Pipeline, where tests look for these secrets.
        Stream.of("LAB_CI_TOKEN", "LAB_PASSWORD", "LAB_GITEA_TOKEN").forEach(name -> environment.put(name, ""));
        var folder = new File(rule.jenkins.getRootDir(), "agent-work-dirs/" + label);
        var agent = new DumbSlave(label, folder.getPath(), rule.createComputerLauncher(environment));
        agent.setNumExecutors(30);
        agent.setMode(Node.Mode.EXCLUSIVE);
        agent.setRetentionStrategy(RetentionStrategy.NOOP);
        rule.jenkins.addNode(agent);
        rule.waitOnline(agent);
        return agent;
    }

    /** Gives the running Jenkins the lab's server and credentials. */
    public static void configure() throws Exception {
        addSecret("token", Lab.setting("CI_TOKEN"));
        add(new UsernamePasswordCredentialsImpl(
                CredentialsScope.GLOBAL, "password", "", "admin", Lab.setting("PASSWORD")));
        var server = new ArgoCdServer("lab", Lab.setting("INGRESS"));
        server.setCredentialsId("token");
        server.setCaCertificate(Lab.certificate());
        GitOpsConfiguration.get().setArgocdServers(List.of(server));
    }

    public static void add(StandardCredentials credential) throws IOException {
        CredentialsProvider.lookupStores(Jenkins.get()).iterator().next().addCredentials(Domain.global(), credential);
    }

    public static String addSecret(String id, String value) throws IOException {
        add(new StringCredentialsImpl(CredentialsScope.GLOBAL, id, "", Secret.fromString(value)));
        return id;
    }

    /** A Groovy string literal. */
    public static String quote(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
    }

    public JenkinsRule rule() {
        return rule;
    }

    /** A Pipeline job that runs in the sandbox. */
    public WorkflowJob job(String script) throws Exception {
        WorkflowJob job = rule.createProject(WorkflowJob.class, Lab.unique("job"));
        job.setDefinition(new CpsFlowDefinition(script, true));
        return job;
    }

    public static FreeStyleBuild start(FreeStyleProject job) throws Exception {
        return requireNonNull(job.scheduleBuild2(0)).waitForStart();
    }

    public WorkflowRun start(String script) throws Exception {
        return requireNonNull(job(script).scheduleBuild2(0)).waitForStart();
    }

    /** A freestyle job on the agent with this label. */
    public FreeStyleProject freestyle(String label, Builder step) throws IOException {
        FreeStyleProject job = rule.createFreeStyleProject(Lab.unique("freestyle"));
        job.setAssignedLabel(Label.get(label));
        job.getBuildersList().add(step);
        return job;
    }

    /** Waits for the build to end, and checks its result. */
    public <R extends Run<?, ?>> R ends(Result expected, R build) throws Exception {
        return rule.assertBuildStatus(expected, rule.waitForCompletion(build));
    }

    public WorkflowRun succeeds(String script) throws Exception {
        return rule.buildAndAssertSuccess(job(script));
    }

    /** The log of a build that must fail, and without a stack trace. */
    public String fails(String script) throws Exception {
        String log = JenkinsRule.getLog(rule.buildAndAssertStatus(Result.FAILURE, job(script)));
        assertThat(log).doesNotContain("\tat ");
        return log;
    }

    /** A simulated browser that is patient with a busy machine. */
    public JenkinsRule.WebClient browser(boolean scripts) {
        JenkinsRule.WebClient browser =
                rule.createWebClient().withJavaScriptEnabled(scripts).withThrowExceptionOnFailingStatusCode(false);
        browser.getOptions().setCssEnabled(false);
        browser.getOptions().setTimeout(300_000);
        return browser;
    }

    public void submitUnchanged(String formPath) throws Exception {
        try (JenkinsRule.WebClient browser = browser(true)) {
            HtmlPage page = browser.goTo(formPath);
            // The harness waits only ten seconds. Unlike a browser, HtmlUnit can then submit a list that is half
            // filled.
            assertThat(browser.waitForBackgroundJavaScript(120_000))
                    .as("unfinished scripts")
                    .isZero();
            assertThat(rule.submit(page.getFormByName("config"))
                            .getWebResponse()
                            .getStatusCode())
                    .isEqualTo(200);
        }
    }

    public static void approve(WorkflowRun build) throws Exception {
        build.getAction(InputAction.class).getExecutions().get(0).doProceedEmpty();
    }

    public static List<String> artifacts(Run<?, ?> run) {
        return run.getArtifacts().stream()
                .map(artifact -> artifact.relativePath)
                .toList();
    }

    /** The archived {@code report.json} of a build's only step. */
    public static JsonNode report(Run<?, ?> run) throws IOException {
        List<String> reports = artifacts(run).stream()
                .filter(path -> path.endsWith("report.json"))
                .toList();
        assertThat(reports).hasSize(1);
        try (InputStream json =
                run.getArtifactManager().root().child(reports.get(0)).open()) {
            return Json.parse(json.readAllBytes());
        }
    }

    /** The files below a folder that hold a text. */
    public static List<Path> filesWith(String text, File folder) throws IOException {
        var found = new ArrayList<Path>();
        Files.walkFileTree(folder.toPath(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                try {
                    if (attributes.isRegularFile()
                            && Files.readString(file, StandardCharsets.ISO_8859_1)
                                    .contains(text)) {
                        found.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                } catch (IOException e) {
                    return visitFileFailed(file, e);
                }
            }

            /** Jenkins saves through temporary files. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                return e instanceof NoSuchFileException ? FileVisitResult.CONTINUE : super.visitFileFailed(file, e);
            }
        });

        return found;
    }

    @Override
    public void close() {
        testsOver.countDown();
        try {
            session.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
