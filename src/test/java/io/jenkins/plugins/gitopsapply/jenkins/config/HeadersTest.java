package io.jenkins.plugins.gitopsapply.jenkins.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.hudson.plugins.folder.Folder;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import hudson.ExtensionList;
import hudson.model.ItemGroup;
import hudson.model.listeners.ItemListener;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Configurations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;
import jenkins.model.Jenkins;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** A header's value is sent, but is only ever stored in a credential. */
@SharedJenkins
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class HeadersTest {
    private final Controller jenkins;
    private final List<ArgoCdServer> shared = GitOpsConfiguration.get().getArgocdServers();
    private final String name = Lab.unique("headers");
    private final String secret = Lab.unique("session");

    HeadersTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @AfterEach
    void restore() {
        GitOpsConfiguration.get().setArgocdServers(shared);
    }

    /** A server as the first release stored it. */
    private String storedServers() {
        return """
                <argocdServers><%s><name>%s</name><url>http://127.0.0.1:1</url><credentialsId>token</credentialsId>
                <headers>Cookie: id=%s; b=c:d
                X-Team: shop</headers><headersCredentialsId>%2$s</headersCredentialsId><folders/></%1$s></argocdServers>
                """.formatted(ArgoCdServer.class.getName(), name, secret);
    }

    private String storedFolder() {
        return Promised.read("1/jobs/folder/config.xml")
                .replaceFirst("(?s)<argocdServers>.*</argocdServers>", storedServers());
    }

    private static Map<String, String> sent(ArgoCdServer server, ItemGroup<?> place) {
        return server.connect(new CredentialSource.OfGroup(place), null, null)
                .endpoint()
                .headers();
    }

    private static ArgoCdServer serverOf(Folder folder) throws IOException {
        folder.doReload();
        return folder.getProperties()
                .get(FolderServers.class)
                .getArgocdServers()
                .get(0);
    }

    private void assertMigrated(ArgoCdServer server, ItemGroup<?> place) throws IOException {
        assertThat(server.getHeaders()).isNull();
        assertThat(sent(server, place))
                .isEqualTo(Map.of("Cookie", "id=" + secret + "; b=c:d", "X-Team", "shop", "X-Gate", "open"));
        assertThat(Controller.filesWith(secret, Jenkins.get().getRootDir())).isEmpty();
    }

    @Test
    void storedHeadersMoveIntoCredentialsWhenJenkinsStarts() throws Exception {
        Controller.addSecret(name, "X-Gate: open");
        String type = GitOpsConfiguration.class.getName();
        Files.writeString(
                new File(Jenkins.get().getRootDir(), type + ".xml").toPath(),
                "<" + type + ">" + storedServers() + "</" + type + ">");
        GitOpsConfiguration.get().load();
        Folder folder = jenkins.rule().createProject(Folder.class, name);
        Files.writeString(folder.getConfigFile().getFile().toPath(), storedFolder());
        folder.doReload();

        ExtensionList.lookup(ItemListener.class).stream()
                .filter(listener -> listener.getClass().getName().contains(".gitopsapply."))
                .forEach(ItemListener::onLoaded);

        assertMigrated(new GitOpsConfiguration().getArgocdServers().get(0), Jenkins.get());
        assertMigrated(serverOf(folder), folder);
    }

    @Test
    void aFoldersHeadersMoveIntoItsOwnCredentialsWheneverItsXmlIsPosted() throws Exception {
        Controller.addSecret(name, "X-Gate: open");
        byte[] xml = storedFolder().getBytes(UTF_8);

        var folder = (Folder) Jenkins.get().createProjectFromXML(name, new ByteArrayInputStream(xml));
        assertMigrated(serverOf(folder), folder);
        Source posted = new StreamSource(new ByteArrayInputStream(xml));
        folder.updateByXml(posted);
        assertMigrated(serverOf(folder), folder);

        String id = serverOf(folder).getExtraHeaders().get(0).getValueCredentialsId();
        assertThat(new CredentialSource.OfGroup(Jenkins.get()).find(id, "")).isEmpty();
    }

    @Test
    void declaredHeadersAreNeverStoredAndALimitedServersAreKeptFromJobs() throws Exception {
        String stem = "argocd-header-" + name + "-Cookie";
        Controller.addSecret(stem, "someone else's");
        String declared = "{name: %s, url: '%s', credentialsId: token, readOnly: true, headers: 'Cookie: %s'}"
                .formatted(name, Lab.setting("ARGOCD"), secret);

        Configurations.declareServers(declared);
        Configurations.declareServers(declared);

        ArgoCdServer server = new GitOpsConfiguration().getArgocdServers().get(0);
        assertThat(server.getExtraHeaders())
                .extracting(ExtraHeader::getValueCredentialsId)
                .containsExactly(stem + "-2");
        assertThat(sent(server, Jenkins.get())).isEqualTo(Map.of("Cookie", secret));
        assertThat(Controller.filesWith(secret, Jenkins.get().getRootDir())).isEmpty();
        assertThat(Configurations.exportAsCode()).doesNotContain(secret);
        assertThat(jenkins.fails(
                        "argocdProject name: 'x', description: 'y', action: 'plan', secretVars: [A: '" + stem + "-2']"))
                .contains("There is no credential \"" + stem + "-2\"");
        jenkins.succeeds("node('remote') { argocdProject name: 'x', description: 'y', action: 'plan' }");
    }

    @Test
    void headersSurviveAFileThatAlsoReplacesAllCredentials() throws Exception {
        var store = SystemCredentialsProvider.getInstance();
        var before = store.getDomainCredentialsMap();
        try {
            for (int start = 0; start < 2; start++) {
                Configurations.configureAsCode("""
                        unclassified: {gitOpsApply: {argocdServers: [{name: a, url: 'http://127.0.0.1:1', credentialsId: only, headers: 'Cookie: %s'}]}}
                        credentials: {system: {domainCredentials: [{credentials: [{string: {id: only, scope: GLOBAL, secret: x}}]}]}}
                        """.formatted(secret));

                assertThat(sent(GitOpsConfiguration.get().getArgocdServers().get(0), Jenkins.get()))
                        .isEqualTo(Map.of("Cookie", secret));
            }
        } finally {
            store.setDomainCredentialsMap(before);
        }
    }
}
