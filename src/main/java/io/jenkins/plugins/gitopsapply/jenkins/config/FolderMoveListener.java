package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.hudson.plugins.folder.AbstractFolder;
import hudson.Extension;
import hudson.model.Item;
import hudson.model.Items;
import hudson.model.listeners.ItemListener;
import hudson.security.ACL;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;
import jenkins.model.Jenkins;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Keeps each server's {@code folders} on the folders and jobs that were meant, whatever becomes of their names. */
@Extension
@Restricted(NoExternalUse.class)
public final class FolderMoveListener extends ItemListener {
    private static final Logger LOGGER = Logger.getLogger(FolderMoveListener.class.getName());

    @Override
    public void onLocationChanged(Item item, String oldFullName, String newFullName) {
        follow(new FolderMove(oldFullName, newFullName), null);
    }

    @Override
    public void onDeleted(Item item) {
        follow(new FolderMove(item.getFullName(), null), item);
    }

    /** @param deleted is still listed in its parent, and saving it would bring its files back */
    private static void follow(FolderMove move, @Nullable Item deleted) {
        GitOpsConfiguration.get().follow(move);
        for (AbstractFolder<?> folder : Items.allItems2(ACL.SYSTEM2, Jenkins.get(), AbstractFolder.class)) {
            FolderServers defined = folder.getProperties().get(FolderServers.class);
            if (defined != null && !folder.equals(deleted) && move.applyTo(defined.all())) {
                try {
                    folder.save();
                } catch (IOException e) {
                    LOGGER.log(Level.WARNING, e, () -> "Could not save the servers of " + folder.getFullName());
                }
            }
        }
    }
}
