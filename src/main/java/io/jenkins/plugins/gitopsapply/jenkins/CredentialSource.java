package io.jenkins.plugins.gitopsapply.jenkins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.domains.DomainRequirement;
import com.cloudbees.plugins.credentials.domains.URIRequirementBuilder;
import hudson.Util;
import hudson.model.ItemGroup;
import hudson.model.Run;
import hudson.security.ACL;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.plaincredentials.FileCredentials;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds credentials by id, for a build or for a form. */
@Restricted(NoExternalUse.class)
public sealed interface CredentialSource {
    List<Class<? extends StandardCredentials>> TEXT_TYPES = List.of(FileCredentials.class, StringCredentials.class);

    /** @param url where it will be sent, which its domain must allow; empty if that is no one server */
    Optional<StandardCredentials> find(String id, String url);

    /**
     * The credential, which must be of one of these types.
     *
     * @param wanted names those types for the user: "a Secret text"
     */
    default StandardCredentials require(
            String id, String url, String wanted, List<Class<? extends StandardCredentials>> types) {
        StandardCredentials found = find(id, url)
                .orElseThrow(() -> Failure.invalid(
                        "There is no credential \"" + id + "\" that this job may use"
                                + (url.isEmpty() ? "." : " for " + url + "."),
                        "Check its id, and that its folder, scope and domain allow it here."));
        if (types.stream().noneMatch(type -> type.isInstance(found))) {
            throw Failure.invalid(
                    "The credential \"" + id + "\" is of the wrong kind.", "Use " + wanted + " credential.");
        }
        return found;
    }

    default <C extends StandardCredentials> C require(String id, String url, String wanted, Class<C> type) {
        return type.cast(require(id, url, wanted, List.of(type)));
    }

    default String text(String id) {
        return InputText.decode(id, bytes(id)).content();
    }

    default byte[] bytes(String id) {
        StandardCredentials found = require(id, "", "a Secret file or Secret text", TEXT_TYPES);
        return found instanceof StringCredentials text
                ? text.getSecret().getPlainText().getBytes(UTF_8)
                : content((FileCredentials) found);
    }

    static byte[] content(FileCredentials file) {
        String name = "The credential \"" + file.getId() + "\"";
        try (InputStream content = file.getContent()) {
            return InputLimit.FILE.read(name, content);
        } catch (IOException e) {
            throw new Failure(name + " cannot be read: " + e.getMessage(), "Upload its file again.").causedBy(e);
        }
    }

    static List<DomainRequirement> requirements(@Nullable String url) {
        return URIRequirementBuilder.fromUri(Util.fixEmpty(url)).build();
    }

    /** Those that a build may use, by its folders, its authentication and its parameters. Each use is tracked. */
    record OfRun(Run<?, ?> run) implements CredentialSource {
        @Override
        public Optional<StandardCredentials> find(String id, String url) {
            StandardCredentials found =
                    CredentialsProvider.findCredentialById(id, StandardCredentials.class, run, requirements(url));
            return Optional.ofNullable(found).map(credential -> CredentialTracking.track(run, credential));
        }
    }

    /**
     * For a global server that an administrator has limited or made read-only. Its own credentials may be system-scoped,
     * so that no job can use them in another way.
     *
     * @param jobsOwn the id that the job has chosen, which may not be System-scoped
     * @param systemScope false where the credential would travel to an agent that may not have such a one
     */
    record OfLimitedServer(Run<?, ?> run, @Nullable String jobsOwn, boolean systemScope) implements CredentialSource {
        @Override
        public Optional<StandardCredentials> find(String id, String url) {
            Optional<StandardCredentials> administrators =
                    id.equals(jobsOwn) ? Optional.empty() : new OfGroup(Jenkins.get()).find(id, url);
            return administrators
                    .filter(found -> systemScope || found.getScope() != CredentialsScope.SYSTEM)
                    .map(found -> CredentialTracking.track(run, found))
                    .or(() -> new OfRun(run).find(id, url));
        }
    }

    /** Those of a folder, or of Jenkins itself. The caller must have checked the user's permission. */
    record OfGroup(ItemGroup<?> group) implements CredentialSource {
        @Override
        public Optional<StandardCredentials> find(String id, String url) {
            return all(url).filter(credential -> credential.getId().equals(id)).findFirst();
        }

        public Stream<StandardCredentials> all(String url) {
            return CredentialsProvider.lookupCredentialsInItemGroup(
                    StandardCredentials.class, group, ACL.SYSTEM2, requirements(url))
                    .stream();
        }
    }
}
