package io.jenkins.plugins.gitopsapply.flux.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Reads the YAML files of a .tar.gz in memory. Nothing is unpacked, so their names are never paths. */
final class Tarball {
    private static final int BLOCK = 512;
    private static final int NAME_LENGTH = 100;
    private static final int SIZE_AT = 124;
    private static final int SIZE_LENGTH = 12;

    private Tarball() {}

    static boolean isOne(byte[] bytes) {
        return bytes.length > 1
                && bytes[0] == (byte) GZIPInputStream.GZIP_MAGIC
                && bytes[1] == (byte) (GZIPInputStream.GZIP_MAGIC >> 8);
    }

    static List<InputText> yamlFiles(String name, byte[] archive) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(archive))) {
            var tar = ByteBuffer.wrap(InputLimit.ARCHIVE.read(name + ", unpacked", in));
            var files = new ArrayList<InputText>();
            for (byte[] header = take(tar, BLOCK); header[0] != 0; header = take(tar, BLOCK)) {
                String path = field(header, 0, NAME_LENGTH);
                int size = Integer.parseUnsignedInt(field(header, SIZE_AT, SIZE_LENGTH), 8);
                byte[] content = take(tar, size);
                take(tar, Math.floorMod(-size, BLOCK));
                // macOS adds a "._" twin of each file.
                if (path.matches("(.*/)?[^./][^/]*\\.yaml") && !path.contains("PaxHeader")) {
                    files.add(InputText.decode(path, content));
                }
            }
            return files;
        } catch (IOException | NumberFormatException e) {
            throw new Failure(name + " is not a whole .tar.gz archive.", "Download it again.");
        }
    }

    private static byte[] take(ByteBuffer tar, int count) throws EOFException {
        if (count < 0 || count > tar.remaining()) {
            throw new EOFException();
        }
        var bytes = new byte[count];
        tar.get(bytes);
        return bytes;
    }

    private static String field(byte[] header, int offset, int length) {
        return new String(header, offset, length, UTF_8)
                .replaceFirst("(?s)\0.*", "")
                .strip();
    }
}
