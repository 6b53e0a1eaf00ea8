package io.jenkins.plugins.gitopsapply.flux.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Reads the YAML files of a .tar.gz in memory. Nothing is unpacked, so their names are never used as paths. */
final class Tarball {
    private Tarball() {}

    static boolean matches(byte[] bytes) {
        return GzipCompressorInputStream.matches(bytes, bytes.length);
    }

    static List<InputText> yamlFiles(String name, byte[] archive) {
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(archive));
                var tar = new TarArchiveInputStream(
                        new ByteArrayInputStream(InputLimit.ARCHIVE.read(name + ", unpacked", gzip)), UTF_8.name())) {
            var files = new ArrayList<InputText>();
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                // macOS adds a "._" file beside each file. A sparse file could expand past the limit.
                if (entry.getName().matches("(.*/)?[^./][^/]*\\.yaml") && !entry.isSparse()) {
                    files.add(InputText.decode(entry.getName(), tar.readAllBytes()));
                }
            }
            return files;
        } catch (IOException e) {
            throw Failure.invalid(name + " is not a complete .tar.gz archive.", "Download it again.")
                    .causedBy(e);
        }
    }
}
