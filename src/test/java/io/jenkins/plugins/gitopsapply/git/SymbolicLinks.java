package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.git.objects.GitObjects;
import io.jenkins.plugins.gitopsapply.git.objects.NewObjects;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.TreeFormatter;

/** The product never commits a link, so tests make theirs here. */
public final class SymbolicLinks {
    private SymbolicLinks() {}

    /** A snapshot in memory that has nothing but this link. */
    public static Snapshot only(String name, String target) {
        var objects = new NewObjects();
        var tree = new TreeFormatter();
        tree.append(name, FileMode.SYMLINK, objects.add(Constants.OBJ_BLOB, target.getBytes(UTF_8)));
        String text =
                "tree " + objects.add(Constants.OBJ_TREE, tree.toByteArray()).name()
                        + "\nauthor Test <> 0 +0000\ncommitter Test <> 0 +0000\n\nLink\n";
        ObjectId commit = objects.add(Constants.OBJ_COMMIT, text.getBytes(UTF_8));
        var store = new GitObjects();
        store.add(objects);
        return new Snapshot(store, null, "main", "main", commit);
    }
}
