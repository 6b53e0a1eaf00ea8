package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations.configureAsCode;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import com.cloudbees.plugins.credentials.domains.Domain;
import com.cloudbees.plugins.credentials.domains.HostnameSpecification;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import hudson.model.Result;
import io.jenkins.plugins.casc.ConfiguratorException;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.jenkins.config.ArgoCdServer;
import io.jenkins.plugins.gitopsapply.jenkins.config.FolderServers;
import io.jenkins.plugins.gitopsapply.jenkins.config.GitOpsConfiguration;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.RepositoryHost;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.RecordedAgent;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.htmlunit.HttpMethod;
import org.htmlunit.WebRequest;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.util.NameValuePair;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.jvnet.hudson.test.JenkinsRule;
import org.yaml.snakeyaml.Yaml;

/** How Git hosts are configured, and what their limits leave to a job. */
@SharedJenkins
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class GitHostsTest {
    private final Controller jenkins;
    private final ShopFolder shop;
    private final ConfigRepository repository = new ConfigRepository();
    private final String prefix = Lab.setting("GITEA") + "/" + GiteaRepository.USER;
    private final String login = ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token());
    private final String step =
            "gitopsPromote url: '" + repository.url() + "', path: 'prod', image: '" + ConfigRepository.WEB + ":2'";

    GitHostsTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.shop = new ShopFolder(jenkins);
        shop.define(List.of());
    }

    @AfterEach
    void restore() {
        GitOpsConfiguration.get().setGitHosts(List.of());
    }

    private static void declare(String... hosts) {
        configureAsCode("unclassified: {gitOpsApply: {gitHosts: [" + String.join(", ", hosts) + "]}}");
    }

    private static String host(String url, String settings) {
        return "{url: '%s', caCertificate: %s, %s}".formatted(url, Json.write(Lab.certificate()), settings);
    }

    @Test
    void limitsHoldAndFollowTheirFolder() throws Exception {
        String name = shop.folder().getName();
        String[] hosts = {
            host(Lab.setting("GITEA"), "readOnly: true, credentialsId: " + login),
            host(prefix, "folders: [" + name + "], credentialsId: " + login)
        };
        declare(hosts);
        assertThat(jenkins.fails(step + ", action: 'plan'\necho 'planned'\n" + step))
                .contains("planned", "is read-only in this Jenkins");

        shop.folder().renameTo(name + "-new");
        Folder successor = jenkins.rule().createProject(Folder.class, name);
        declare(hosts);
        assertThat(GitOpsConfiguration.get().getGitHosts().get(1).getFolders()).containsExactly(name + "-new");
        assertThat(Configurations.build(jenkins, successor, Result.FAILURE, step))
                .contains("is read-only in this Jenkins");

        GitHost own = ShopFolder.gitea(login);
        own.setFolders(List.of(name + "-new/another-job"));
        shop.define(List.of(), own);
        shop.folder().renameTo(name + "-newer");
        assertThat(shop.build(Result.FAILURE, step))
                .contains("of this job's folder is only for " + name + "-newer/another-job");

        shop.define(List.of(), ShopFolder.gitea(login), ShopFolder.gitea(login));
        assertThat(shop.build(Result.FAILURE, step)).contains("several Git hosts");

        ArgoCdServer reader = Configurations.server("lab", "token");
        reader.setReadOnly(true);
        shop.define(List.of(reader));
        assertThat(shop.build(Result.FAILURE, "gitopsPromote application: 'web', image: 'web:2'"))
                .contains("The Argo CD server \"lab\" is read-only");
        assertThat(repository.log()).hasSize(1);

        shop.build(Result.SUCCESS, step);
        assertThat(repository.log()).hasSize(2);
    }

    @Test
    void anAgentGetsNeitherASystemCredentialNorThatOfAnotherHost() throws Exception {
        String token = GiteaRepository.newToken("write:repository");
        String system = ShopFolder.addLogin(CredentialsScope.SYSTEM, token);
        String limit = "folders: [" + shop.folder().getName() + "], credentialsId: " + system;
        String unneeded = host(
                prefix + "-other", "credentialsId: " + ShopFolder.addLogin(CredentialsScope.GLOBAL, "of-another-host"));
        declare(host(prefix, "credentialsId: " + system));
        assertThat(shop.build(Result.FAILURE, step)).contains("There is no credential \"" + system);

        declare(host(prefix, limit), unneeded);
        try (var agent = new RecordedAgent(jenkins)) {
            String log = shop.build(Result.SUCCESS, """
                    node('%s') {
                      writeFile file: 'out/new.yaml', text: 'c: d'
                      gitopsPromote url: '%2$s', path: 'staging', files: 'out'
                      gitopsPromote url: '%2$s', path: 'staging', files: '..', failOnError: false
                      %3$s, gitCredentialsId: '%4$s', failOnError: false
                    }""".formatted(agent.label(), repository.url(), step, system));
            assertThat(log)
                    .contains(
                            prefix + "\" from the controller",
                            "is outside the workspace",
                            "There is no credential \"" + system);
            assertThat(repository.file("staging/new.yaml")).isEqualTo("c: d\n");
            assertThat(agent.wasSent(token)).isFalse();

            declare(host(prefix, limit + ", allowSystemCredentialsOnAgents: true"), unneeded);
            assertThat(shop.build(Result.SUCCESS, "node('" + agent.label() + "') { " + step + " }"))
                    .doesNotContain("from the controller");
            assertThat(agent.wasSent(token)).isTrue();
            assertThat(agent.wasSent("of-another-host")).isFalse();
        }
    }

    @Test
    void comesBackUnchangedFromCodeDiskAndEachForm() throws Exception {
        String settings =
                "kind: gitlab, credentialsId: a, knownHosts: b, allowInsecureHttp: true, authorName: c, authorEmail: d, "
                        + "gpgKeyRingCredentialsId: e, gpgPassphraseCredentialsId: f, gpgKeyId: g, folders: [h, i/j], readOnly: true, "
                        + "allowSystemCredentialsOnAgents: true, apiUrl: 'https://k/api/v4', apiCredentialsId: l, allowForks: true";
        declare(host(prefix, settings));
        List<GitHost> declared = GitOpsConfiguration.get().getGitHosts();
        assertThat(declared).singleElement().hasNoNullFieldsOrProperties();

        Map<?, ?> export = new Yaml().load(Configurations.exportAsCode());
        declare();
        configureAsCode(Json.write(Map.of(
                "unclassified",
                Map.of("gitOpsApply", ((Map<?, ?>) requireNonNull(export.get("unclassified"))).get("gitOpsApply")))));
        jenkins.submitUnchanged("configure");
        shop.define(List.of(), declared.get(0));
        jenkins.submitUnchanged(shop.folder().getUrl() + "configure");

        assertThat(List.of(
                        new GitOpsConfiguration().getGitHosts(),
                        shop.folder().getProperties().get(FolderServers.class).getGitHosts()))
                .allSatisfy(hosts -> assertThat(hosts)
                        .isNotEmpty()
                        .noneMatch(declared::contains)
                        .usingRecursiveComparison()
                        .isEqualTo(declared));
        for (String unset : List.of(
                host(prefix, "folders: ['${UNSET}']"),
                host(prefix, "readOnly: '${UNSET}'"),
                host(prefix + "/${UNSET}", "kind: gitea"))) {
            assertThatThrownBy(() -> declare(unset))
                    .isInstanceOf(ConfiguratorException.class)
                    .hasStackTraceContaining("Check that its variables are set");
        }
    }

    @Test
    void onlyAGlobalHostAllowsForks() throws Exception {
        WorkflowJob job = shop.job("");
        GitUrl url = GitUrl.parse("url", repository.url());
        GitHost own = ShopFolder.gitea(login);
        own.setAllowForks(true);
        shop.define(List.of(), own);
        assertThat(RepositoryHost.find(job, url))
                .map(RepositoryHost::allowForks)
                .contains(false);

        declare(host(Lab.setting("GITEA"), "allowForks: true"), host(prefix, "allowForks: false"));
        assertThat(RepositoryHost.find(job, url))
                .map(RepositoryHost::allowForks)
                .contains(false);

        declare(host(prefix, "allowForks: true, folders: [elsewhere]"));
        assertThat(RepositoryHost.find(job, url))
                .map(RepositoryHost::allowForks)
                .contains(false);

        declare(host(prefix, "allowForks: true"));
        assertThat(RepositoryHost.find(job, url))
                .map(RepositoryHost::allowForks)
                .contains(true);
    }

    @Test
    void testConnectionTriesTheApiWithItsOwnCredential() throws Exception {
        repository.gitea().awaitFirstPush();
        var gitea = new NameValuePair("kind", "gitea");
        assertThat(testConnection(repository.url(), login, Lab.certificate(), gitea))
                .contains("Pull requests can be read.");
        assertThat(testConnection(repository.url(), login, Lab.certificate()))
                .contains("Pull requests will not work", "Choose it under \"Kind\"");
        assertThat(testConnection(repository.url(), login, Lab.certificate(), new NameValuePair("kind", "other")))
                .contains("Connected.")
                .doesNotContain("Pull requests");
        var narrow = new NameValuePair(
                "apiCredentialsId",
                ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.newToken("read:user")));
        assertThat(testConnection(repository.url(), login, Lab.certificate(), gitea, narrow))
                .contains("Connected.", "Give the token the scope read:repository");

        var domain = new Domain(Lab.unique("gitea"), "", List.of(new HostnameSpecification("localhost", "")));
        var limited = new UsernamePasswordCredentialsImpl(
                CredentialsScope.GLOBAL, Lab.unique("git"), "", GiteaRepository.USER, GiteaRepository.token());
        SystemCredentialsProvider.getInstance()
                .getDomainCredentialsMap()
                .put(domain, new CopyOnWriteArrayList<>(List.of(limited)));
        assertThat(testConnection(repository.url(), limited.getId(), Lab.certificate(), gitea))
                .contains("Pull requests can be read.");
        var otherName = new NameValuePair("apiUrl", Lab.setting("GITEA").replace("localhost", "127.0.0.1"));
        assertThat(testConnection(repository.url(), limited.getId(), Lab.certificate(), gitea, otherName))
                .contains("There is no credential");
    }

    @Test
    void testConnectionSaysWhatIsWrongInTheWordsOfTheForm() throws Exception {
        assertThat(testConnection(repository.url(), login, Lab.certificate()))
                .contains("Connected. The default branch is main.");
        assertThat(testConnection(repository.url(), login, "")).contains("that signed it (\"CA certificate\")");
        assertThat(testConnection(
                        repository.url(), ShopFolder.addLogin(CredentialsScope.GLOBAL, "wrong"), Lab.certificate()))
                .contains("refused the login");
        assertThat(testConnection(prefix + "-other/config.git", login, Lab.certificate()))
                .contains("is not below the URL prefix");
    }

    private String testConnection(String url, String credentialsId, String certificate, NameValuePair... more)
            throws Exception {
        try (JenkinsRule.WebClient browser = jenkins.browser(false)) {
            var request = new WebRequest(
                    URI.create(jenkins.rule().getURL() + "descriptorByName/" + GitHost.class.getName()
                                    + "/testConnection")
                            .toURL(),
                    HttpMethod.POST);
            request.setRequestParameters(Stream.concat(
                            Stream.of(more),
                            Stream.of(
                                    new NameValuePair("url", prefix),
                                    new NameValuePair("repository", url),
                                    new NameValuePair("credentialsId", credentialsId),
                                    new NameValuePair("caCertificate", certificate)))
                    .toList());
            return browser.<HtmlPage>getPage(browser.addCrumb(request)).asNormalizedText();
        }
    }
}
