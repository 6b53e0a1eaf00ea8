package io.jenkins.plugins.gitopsapply.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFilesTest {
    @TempDir
    Path folder;

    private LocalFiles.Copy sent(String... paths) {
        var files = new LocalFiles(folder.toString(), true, List.of(paths));
        return Json.read(Json.write(files.copy()), LocalFiles.Copy.class);
    }

    @Test
    void aCopyHasEachFileOnceAndSaysWhatCannotBeRead() throws IOException {
        Files.writeString(folder.resolve("a.yaml"), "kind: A");

        LocalFiles.Copy copy = sent("a.yaml", "*.yaml", "missing.yaml", "../outside.yaml");

        assertThat(copy.texts()).containsExactly(InputText.of("a.yaml", "kind: A"));
        assertThat(copy.problems())
                .satisfiesExactly(
                        problem -> assertThat(problem).startsWith("missing.yaml: no such file"),
                        problem -> assertThat(problem).contains("outside the current directory"));
    }

    @Test
    void aCopyIsNoLargerThanAnInputMayBe() throws IOException {
        for (String name : List.of("a.yaml", "b.yaml", "c.yaml")) {
            Files.writeString(folder.resolve(name), "#".repeat(InputLimit.TEXT.most() / 3 + 1));
        }

        LocalFiles.Copy copy = sent(".");

        assertThat(copy.texts()).isEmpty();
        assertThat(copy.problems()).containsExactly("c.yaml: the input is larger than 32 MiB. Apply it in parts.");
    }
}
