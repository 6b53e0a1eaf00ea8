package io.jenkins.plugins.gitopsapply.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Recognizes the reports of earlier runs among manifests. It checks the content, since a report may be saved under any name. */
final class SavedReports {
    private static final String JSON = "report.json";
    private static final Pattern BESIDE_JSON = Pattern.compile("report\\.(diff|md|html|css)");
    private static final Pattern START = Pattern.compile("\\{\\s*\"formatVersion\"\\s*:\\s*\\d+,\\s*\"action\"");
    private static final int START_BYTES = 100;

    private SavedReports() {}

    static boolean isPart(Path file) {
        return isReport(
                BESIDE_JSON.matcher(String.valueOf(file.getFileName())).matches() ? file.resolveSibling(JSON) : file);
    }

    static boolean isPartOrFolder(Path path) {
        return isPart(Files.isDirectory(path) ? path.resolve(JSON) : path);
    }

    private static boolean isReport(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream content = Files.newInputStream(file)) {
            return START.matcher(new String(content.readNBytes(START_BYTES), ISO_8859_1))
                    .lookingAt();
        } catch (IOException e) {
            // Reading it as a manifest will say what is wrong.
            return false;
        }
    }
}
