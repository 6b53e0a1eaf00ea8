package io.jenkins.plugins.gitopsapply.jenkins;

import com.cloudbees.plugins.credentials.CredentialsMatcher;
import com.cloudbees.plugins.credentials.CredentialsMatchers;
import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import com.cloudbees.plugins.credentials.common.StandardListBoxModel;
import hudson.Util;
import hudson.model.Item;
import hudson.model.queue.Tasks;
import hudson.security.ACL;
import hudson.util.ListBoxModel;
import java.util.List;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The choices of a credential picker. */
@Restricted(NoExternalUse.class)
public final class CredentialList {
    private CredentialList() {}

    /** A user who may not see credentials here gets only the current value. */
    public static ListBoxModel of(
            @Nullable Item item,
            @Nullable String url,
            @Nullable String current,
            List<Class<? extends StandardCredentials>> types) {
        var list = new StandardListBoxModel();
        boolean permitted = item == null
                ? Jenkins.get().hasPermission(Jenkins.ADMINISTER)
                : item.hasAnyPermission(Item.EXTENDED_READ, CredentialsProvider.USE_ITEM);
        if (!permitted) {
            return list.includeCurrentValue(Util.fixNull(current));
        }
        CredentialsMatcher matcher = CredentialsMatchers.anyOf(
                types.stream().map(CredentialsMatchers::instanceOf).toArray(CredentialsMatcher[]::new));
        list.includeEmptyValue();
        if (item == null) {
            list.includeMatchingAs(
                    ACL.SYSTEM2, Jenkins.get(), StandardCredentials.class, CredentialSource.requirements(url), matcher);
        } else {
            var identity =
                    item instanceof hudson.model.Queue.Task task ? Tasks.getAuthenticationOf2(task) : ACL.SYSTEM2;
            list.includeMatchingAs(
                    identity, item, StandardCredentials.class, CredentialSource.requirements(url), matcher);
        }
        return list.includeCurrentValue(Util.fixNull(current));
    }
}
