package io.jenkins.plugins.gitopsapply.git.objects;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import okio.Buffer;
import okio.ByteString;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The objects that a commit adds. Collecting them as they are made lets a push leave all other trees unopened. */
@Restricted(NoExternalUse.class)
public final class NewObjects {
    private static final int PACK_VERSION = 2;

    private final Map<ObjectId, RawObject> objects = new LinkedHashMap<>();

    public ObjectId add(int type, byte[] content) {
        try (var formatter = new ObjectInserter.Formatter()) {
            ObjectId id = formatter.idFor(type, content);
            objects.put(id, new RawObject(type, ByteString.of(content)));
            return id;
        }
    }

    void insertInto(ObjectInserter inserter) throws IOException {
        for (RawObject object : objects.values()) {
            inserter.insert(object.type, object.content.toByteArray());
        }
    }

    /** In Git's pack format, without deltas. */
    public byte[] pack() {
        var pack = new Buffer()
                .write(Constants.PACK_SIGNATURE)
                .writeInt(PACK_VERSION)
                .writeInt(objects.size());
        for (RawObject object : objects.values()) {
            // The type and four bits of the size, then seven bits a byte. The top bit says that more follow.
            int next = (object.type << 4) | (object.content.size() & 0x0f);
            for (int rest = object.content.size() >>> 4; rest > 0; rest >>>= 7) {
                pack.writeByte(next | 0x80);
                next = rest & 0x7f;
            }
            pack.writeByte(next);
            try (var deflated = new DeflaterOutputStream(pack.outputStream())) {
                object.content.write(deflated);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return pack.write(pack.sha1()).readByteArray();
    }

    private record RawObject(int type, ByteString content) {}
}
