package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.CredentialsStore;
import com.cloudbees.plugins.credentials.common.IdCredentials;
import com.cloudbees.plugins.credentials.domains.Domain;
import hudson.BulkChange;
import hudson.Extension;
import hudson.Util;
import hudson.XmlFile;
import hudson.model.Item;
import hudson.model.ModelObject;
import hudson.model.Saveable;
import hudson.model.listeners.ItemListener;
import hudson.model.listeners.SaveableListener;
import hudson.security.ACL;
import hudson.security.ACLContext;
import hudson.util.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;

/**
 * Moves the values of a server's {@code headers}, which would be stored as plain text, into credentials. A header that
 * cannot be moved stays where it is, and is still sent.
 *
 * @param place Jenkins or the folder that defines the server, whose store gets the credentials
 */
record HeaderMigration(ModelObject place, ArgoCdServer server) {
    private static final Logger LOGGER = Logger.getLogger(HeaderMigration.class.getName());
    private static final Pattern HEADER = Pattern.compile("\\s*([^:\\s]+)\\s*:(.*)");

    /** Says whether a server has changed, and so must be saved. */
    @SuppressWarnings("try") // An ACLContext does its work by being open.
    static boolean migrate(ModelObject place, List<ArgoCdServer> servers) {
        boolean changed = false;
        try (ACLContext ignored = ACL.as2(ACL.SYSTEM2)) {
            for (ArgoCdServer server : servers) {
                changed |= new HeaderMigration(place, server).run();
            }
        }
        return changed;
    }

    private static void migrate(AbstractFolder<?> folder) {
        // A folder's store saves the folder, which would start this again.
        try (var change = new BulkChange(folder)) {
            if (migrate(folder, FolderServers.of(folder))) {
                change.commit();
            }
        } catch (IOException e) {
            LOGGER.log(Level.WARNING, e, () -> "Could not save the Argo CD servers of " + folder.getFullName());
        }
    }

    private boolean run() {
        var moved = new ArrayList<ExtraHeader>();
        var left = new ArrayList<String>();
        try {
            for (String line : Util.fixNull(server.getHeaders()).lines().toList()) {
                Matcher header = HEADER.matcher(line);
                if (header.matches()) {
                    moved.add(new ExtraHeader(
                            header.group(1),
                            store(header.group(1), header.group(2).strip())));
                } else {
                    left.add(line);
                }
            }
        } catch (IOException e) {
            LOGGER.log(
                    Level.WARNING, e, () -> "Could not move the headers of the " + description() + " into credentials");
            return false;
        }
        if (moved.isEmpty()) {
            return false;
        }
        moved.addAll(server.getExtraHeaders());
        server.setExtraHeaders(moved);
        server.setHeaders(String.join("\n", left));
        LOGGER.info(() -> "Moved the `headers` of the " + description() + " into credentials, as `extraHeaders`.");
        return true;
    }

    /** Gives the id of a credential with this value. It never overwrites one, and finds its own again after a reload. */
    private String store(String header, String value) throws IOException {
        CredentialsStore store = StreamSupport.stream(
                        CredentialsProvider.lookupStores(place).spliterator(), false)
                .filter(each -> each.getContext().equals(place) && each.isDomainsModifiable())
                .findFirst()
                .orElseThrow(() -> new IOException("There is no store of credentials that can be written"));
        // A job outside the server's limits must not be able to bind it.
        CredentialsScope scope =
                place instanceof Jenkins && server.isLimited() ? CredentialsScope.SYSTEM : CredentialsScope.GLOBAL;
        Secret secret = Secret.fromString(value);
        String stem = ("argocd-header-" + server.getName() + "-" + header).replaceAll("[^\\w.-]+", "-");
        for (int number = 1; ; number++) {
            String id = number == 1 ? stem : stem + "-" + number;
            Optional<IdCredentials> existing = find(store, id);
            if (existing.isEmpty()) {
                var created =
                        new StringCredentialsImpl(scope, id, "Header " + header + " of the " + description(), secret);
                if (!store.addCredentials(Domain.global(), created)) {
                    throw new IOException("The store refused the credential " + id);
                }
                return id;
            }
            if (existing.get() instanceof StringCredentialsImpl text
                    && text.getScope() == scope
                    && text.getSecret().equals(secret)) {
                return id;
            }
        }
    }

    private static Optional<IdCredentials> find(CredentialsStore store, String id) {
        return store.getDomains().stream()
                .flatMap(domain -> store.getCredentials(domain).stream())
                .filter(IdCredentials.class::isInstance)
                .map(IdCredentials.class::cast)
                .filter(credential -> credential.getId().equals(id))
                .findFirst();
    }

    private String description() {
        return "Argo CD server \"" + server.getName() + "\"";
    }

    /** For what is already stored, and for a folder that is made from XML. */
    @Extension
    public static final class OnLoad extends ItemListener {
        /** It comes after Configuration as Code, which may replace all of Jenkins' own credentials. */
        @Override
        public void onLoaded() {
            GitOpsConfiguration.get().migrateHeaders();
            Jenkins.get().allItems(AbstractFolder.class).forEach(this::onCreated);
        }

        @Override
        public void onCreated(Item item) {
            if (item instanceof AbstractFolder<?> folder) {
                migrate(folder);
            }
        }
    }

    @Extension
    public static final class OnSave extends SaveableListener {
        @Override
        public void onChange(Saveable saved, XmlFile file) {
            if (saved instanceof AbstractFolder<?> folder) {
                migrate(folder);
            }
        }
    }
}
