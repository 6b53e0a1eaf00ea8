package io.jenkins.plugins.gitopsapply.jenkins.config.git;

import hudson.model.Item;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialList;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** The credential lists of {@code author.jelly}, for the descriptor of each class with {@link AuthorArguments}. */
@Restricted(NoExternalUse.class)
public interface AuthorForm {
    /** The fields of a step whose help is that of a Git host. */
    List<String> SHARED_HELP = List.of(
            "allowInsecureHttp",
            "authorName",
            "authorEmail",
            "gpgKeyRingCredentialsId",
            "gpgPassphraseCredentialsId",
            "gpgKeyId");

    /** For the form's placeholder. */
    default String getDefaultAuthor() {
        return GitLogin.DEFAULT_AUTHOR;
    }

    @POST
    default ListBoxModel doFillGpgKeyRingCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String gpgKeyRingCredentialsId) {
        return CredentialList.of(item, null, gpgKeyRingCredentialsId, CredentialSource.TEXT_TYPES);
    }

    @POST
    default ListBoxModel doFillGpgPassphraseCredentialsIdItems(
            @AncestorInPath @Nullable Item item, @QueryParameter String gpgPassphraseCredentialsId) {
        return CredentialList.of(item, null, gpgPassphraseCredentialsId, List.of(StringCredentials.class));
    }
}
