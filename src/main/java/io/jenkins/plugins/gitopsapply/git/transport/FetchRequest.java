package io.jenkins.plugins.gitopsapply.git.transport;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.transport.PacketLineOut;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The objects to ask a host for.
 *
 * @param depth how many commits of history; 0 where no commit is wanted
 * @param filter what to leave out, on a host that can. A wanted object is never left out.
 * @param base a commit of which all that the filter lets through is already here, so that only differences are sent
 */
@Restricted(NoExternalUse.class)
public record FetchRequest(Collection<ObjectId> wants, int depth, String filter, Optional<ObjectId> base) {
    public static final String NO_BLOBS = "blob:none";
    public static final String NO_TREES = "tree:0";

    byte[] encode(Advertisement host) throws IOException {
        var body = new ByteArrayOutputStream();
        var out = new PacketLineOut(body);
        String firstLine = "";
        if (host.version2()) {
            out.writeString("command=fetch\n");
            out.writeDelim();
            out.writeString("no-progress\n");
            out.writeString("ofs-delta\n");
            // Git compares with the trees of a shallow base only for a thin pack.
            if (base.isPresent()) {
                out.writeString("thin-pack\n");
            }
        } else {
            // Azure DevOps refuses a client without multi_ack_detailed.
            firstLine = " "
                    + host.select(
                            "multi_ack_detailed",
                            host.has("side-band-64k") ? "side-band-64k" : "side-band",
                            "thin-pack",
                            "ofs-delta",
                            "no-progress",
                            "shallow",
                            "filter");
        }
        for (ObjectId want : wants) {
            out.writeString("want " + want.name() + firstLine + "\n");
            firstLine = "";
        }
        Optional<String> shallowBase = base.filter(id -> host.has("shallow")).map(ObjectId::name);
        if (shallowBase.isPresent()) {
            out.writeString("shallow " + shallowBase.get() + "\n");
        }
        if (depth > 0 && host.has("shallow")) {
            out.writeString("deepen " + depth + "\n");
        }
        if (host.canFilter()) {
            out.writeString("filter " + filter + "\n");
        }
        if (!host.version2()) {
            out.end();
        }
        if (shallowBase.isPresent()) {
            out.writeString("have " + shallowBase.get() + "\n");
        }
        out.writeString("done\n");
        if (host.version2()) {
            out.end();
        }
        return body.toByteArray();
    }
}
