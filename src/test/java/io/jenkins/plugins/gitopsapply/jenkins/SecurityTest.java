package io.jenkins.plugins.gitopsapply.jenkins;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations.server;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.domains.Domain;
import com.cloudbees.plugins.credentials.domains.HostnameSpecification;
import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.model.Result;
import hudson.security.AuthorizationStrategy;
import hudson.security.SecurityRealm;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.ExtraHeader;
import io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers;
import io.jenkins.plugins.gitopsapply.jenkins.config.GitOpsConfiguration;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jenkins.model.Jenkins;
import jenkins.model.ModifiableTopLevelItemGroup;
import org.htmlunit.HttpMethod;
import org.htmlunit.WebRequest;
import org.htmlunit.WebResponse;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.MockAuthorizationStrategy;
import org.kohsuke.stapler.verb.POST;

/** With security on. The kinds of flaw are those that Jenkins' advisories most often name. */
@SharedJenkins
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class SecurityTest {
    private static final String SERVER = "descriptorByName/" + ArgoCdServer.class.getName();

    private final Controller jenkins;
    private final List<ArgoCdServer> shared = GitOpsConfiguration.get().getArgocdServers();
    private final String name = Lab.unique("guarded");
    private final Folder folder;

    SecurityTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.folder = jenkins.rule().createProject(Folder.class, name);
    }

    private void secure() {
        Jenkins.get().setSecurityRealm(jenkins.rule().createDummySecurityRealm());
        Jenkins.get()
                .setAuthorizationStrategy(new MockAuthorizationStrategy()
                        .grant(Jenkins.ADMINISTER)
                        .everywhere()
                        .to("admin")
                        .grant(Jenkins.READ, Item.READ)
                        .everywhere()
                        .to("reader", "owner")
                        .grant(Item.CONFIGURE)
                        .onFolders(folder)
                        .to("owner"));
    }

    @AfterEach
    void restore() {
        Jenkins.get().setAuthorizationStrategy(AuthorizationStrategy.UNSECURED);
        Jenkins.get().setSecurityRealm(SecurityRealm.NO_AUTHENTICATION);
        GitOpsConfiguration.get().setArgocdServers(shared);
    }

    private WebResponse request(String user, HttpMethod method, String path) throws Exception {
        try (JenkinsRule.WebClient browser = jenkins.browser(false).withBasicApiToken(user)) {
            return browser.loadWebResponse(
                    new WebRequest(URI.create(jenkins.rule().getURL() + path).toURL(), method));
        }
    }

    private String build(ModifiableTopLevelItemGroup place, Result expected, String script) throws Exception {
        return Configurations.build(jenkins, place, expected, script);
    }

    @Test
    void everyFormMethodNeedsPostAndListsNoCredentialToAReader() throws Exception {
        String secret = Controller.addSecret(name + "-listed", "value");
        secure();
        var checked = new ArrayList<String>();
        for (Descriptor<?> descriptor : Jenkins.get().getExtensionList(Descriptor.class)) {
            for (Method method : descriptor.getClass().getMethods()) {
                if (method.getDeclaringClass().getName().contains(".gitopsapply.")
                        && method.getName().matches("do[A-Z].*")) {
                    assertThat(method.getAnnotation(POST.class))
                            .as("%s", method)
                            .isNotNull();
                    if (method.getName().matches("doFill.*(CredentialsId|Server)Items")) {
                        String path = folder.getUrl() + descriptor.getDescriptorUrl() + "/f"
                                + method.getName().substring("doF".length());
                        assertThat(request("reader", HttpMethod.POST, path).getContentAsString())
                                .as(path)
                                .contains("\"values\"")
                                .doesNotContain(secret, "\"lab\"");
                        checked.add(path);
                    }
                }
            }
        }
        assertThat(checked).hasSizeGreaterThan(4);
        assertThat(request("owner", HttpMethod.POST, folder.getUrl() + SERVER + "/fillCredentialsIdItems")
                        .getContentAsString())
                .contains(secret);
        assertThat(request("owner", HttpMethod.POST, SERVER + "/fillCredentialsIdItems")
                        .getContentAsString())
                .doesNotContain(secret);
    }

    @Test
    void testConnectionIsOnlyForThoseWhoCouldSaveTheServer() throws Exception {
        Controller.add(new StringCredentialsImpl(
                CredentialsScope.SYSTEM, name, "", Secret.fromString(Lab.setting("CI_TOKEN"))));
        secure();
        try (var relay = new FaultyRelay()) {
            String test = SERVER + "/testConnection?url=" + relay.url() + "&credentialsId=";
            assertThat(request("reader", HttpMethod.POST, folder.getUrl() + test + "token")
                            .getStatusCode())
                    .isEqualTo(403);
            assertThat(request("owner", HttpMethod.POST, test + "token").getStatusCode())
                    .isEqualTo(403);
            assertThat(request("admin", HttpMethod.GET, test + "token").getStatusCode())
                    .isEqualTo(404);
            assertThat(request("owner", HttpMethod.POST, folder.getUrl() + test + name)
                            .getContentAsString())
                    .contains("There is no credential");
            assertThat(relay.requests()).isEmpty();

            assertThat(request("owner", HttpMethod.POST, folder.getUrl() + test + "token")
                            .getContentAsString())
                    .contains("Connected to");
            assertThat(request("admin", HttpMethod.POST, test + name).getContentAsString())
                    .contains("Connected to");
        }
    }

    @Test
    void aLimitedServersSystemCredentialIsUsedOnlyWithinItsLimits() throws Exception {
        Controller.add(new StringCredentialsImpl(
                CredentialsScope.SYSTEM, name, "", Secret.fromString(Lab.setting("CI_TOKEN"))));
        ArgoCdServer limited = server("limited", name);
        limited.setFolders(List.of(name));
        ArgoCdServer readOnly = server("read-only", name);
        readOnly.setReadOnly(true);
        GitOpsConfiguration.get().setArgocdServers(List.of(limited, readOnly, server("open", name)));
        Folder lookalike = jenkins.rule().createProject(Folder.class, name + "-other");
        secure();
        String step = "argocdProject name: '" + name + "', description: 'x', ";

        assertThat(build(lookalike, Result.FAILURE, step + "server: 'limited'"))
                .contains("This job has no Argo CD server named \"limited\"");
        assertThat(build(lookalike, Result.FAILURE, step + "server: 'read-only'"))
                .contains("is read-only");
        assertThat(build(
                        lookalike,
                        Result.FAILURE,
                        "argocdApplication name: 'x', server: 'read-only', action: 'plan', previewByCopy: true"))
                .contains("is read-only");
        assertThat(build(folder, Result.FAILURE, step + "server: 'open'")).contains("There is no credential");
        assertThat(build(folder, Result.FAILURE, step + "server: 'limited', credentialsId: '" + name + "'"))
                .contains("There is no credential");
        assertThat(build(folder, Result.FAILURE, step + "server: 'limited', secretVars: [A: '" + name + "']"))
                .contains("There is no credential");
        assertThat(Cluster.project(name).isMissingNode()).isTrue();

        assertThat(build(lookalike, Result.SUCCESS, step + "server: 'read-only', action: 'plan'"))
                .contains("1 to create");
        assertThat(build(folder, Result.SUCCESS, step + "server: 'limited'")).contains("Created AppProject");
    }

    @Test
    void aFoldersServerServesThatFolderWithTheJobsOwnCredentials() throws Exception {
        Controller.add(new StringCredentialsImpl(
                CredentialsScope.SYSTEM, name, "", Secret.fromString(Lab.setting("CI_TOKEN"))));
        ArgoCdServer systemLogin = server("system-login", name);
        systemLogin.setReadOnly(true);
        systemLogin.setAllowTokens(true);
        systemLogin.setExtraHeaders(List.of(new ExtraHeader("X-Gate", "token")));
        List<ArgoCdServer> defined = List.of(server("lab", "password"), systemLogin);
        folder.addProperty(new FolderServers(defined));
        jenkins.submitUnchanged(folder.getUrl() + "configure");
        folder.doReload();
        assertThat(folder.getProperties().get(FolderServers.class).getArgocdServers())
                .usingRecursiveComparison()
                .isEqualTo(defined);
        secure();
        String plan = "argocdProject name: 'x', description: 'y', action: 'plan', ";

        assertThat(build(folder, Result.SUCCESS, plan + "server: 'lab'")).contains("as admin.");
        assertThat(build(Jenkins.get(), Result.SUCCESS, plan + "server: 'lab'")).contains("as ci.");
        assertThat(build(folder, Result.FAILURE, plan + "server: 'system-login'"))
                .contains("There is no credential");
        assertThat(build(Jenkins.get(), Result.FAILURE, plan + "server: 'system-login'"))
                .contains("has no Argo CD server named");
    }

    @Test
    void aCredentialGoesOnlyToTheHostsOfItsDomain() throws Exception {
        var domain = new Domain(name, "", List.of(new HostnameSpecification("localhost", "")));
        CredentialsProvider.lookupStores(Jenkins.get())
                .iterator()
                .next()
                .addDomain(
                        domain,
                        new StringCredentialsImpl(
                                CredentialsScope.GLOBAL, name, "", Secret.fromString(Lab.setting("CI_TOKEN"))));
        String plan = "argocdProject name: 'x', description: 'y', action: 'plan', credentialsId: '" + name + "'";
        assertThat(build(folder, Result.SUCCESS, plan)).contains("as ci.");
        assertThat(build(folder, Result.FAILURE, plan + ", serverUrl: '" + Lab.setting("ARGOCD") + "'"))
                .contains("There is no credential");
    }

    @Test
    void noSecretReachesAFileUnderTheJenkinsHomeOrAPage() throws Exception {
        String planted = "planted-" + name;
        Controller.addSecret(name, planted);
        var workload = new Workload();
        workload.repository()
                .commit(Map.of(
                        "app/Chart.yaml",
                        "{apiVersion: v2, name: chart, version: 1.0.0}",
                        "app/templates/a.yaml",
                        "{{ fail .Values.note }}"));
        String manifest = workload.manifest("", "main, helm: {parameters: [{name: note, value: '${NOTE}'}]}", "");
        WorkflowRun build = jenkins.start("""
                def result = node('remote') { argocdApplication yaml: %s, secretVars: [NOTE: '%s'], validate: false, wait: true, failOnError: false }
                echo "$result"
                input 'Paused, with the result in the stored program'""".formatted(Controller.quote(manifest), name));
        jenkins.rule().waitForMessage("Proceed or Abort", build);
        assertThat(Json.text(Controller.report(build), "/error/cause"))
                .as("Helm's error quotes the value")
                .contains("cannot be compared", "(masked)");

        for (String secret : List.of(planted, Lab.setting("CI_TOKEN"), Lab.setting("PASSWORD"))) {
            assertThat(Controller.filesWith(secret, Jenkins.get().getRootDir())).isEmpty();
        }
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            assertThat(browser.goTo(ReportsAction.of(build).getRuns().get(0).getPath())
                            .asXml())
                    .contains("(masked)")
                    .doesNotContain(planted);
        }
        Controller.approve(build);
        jenkins.rule().waitForCompletion(build);
    }
}
