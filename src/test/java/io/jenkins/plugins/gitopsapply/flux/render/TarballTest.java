package io.jenkins.plugins.gitopsapply.flux.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archives are made by the system's tar. */
@DisabledOnOs(OS.WINDOWS)
@Tag("concurrent")
class TarballTest {
    private static final String DEEP = "long-folder-name/".repeat(8) + "rôles.yaml";

    @TempDir
    Path folder;

    private byte[] archive(String script) throws IOException {
        Program.run("", "bash", "-ec", "cd \"$0\"; mkdir in; cd in; " + script + " >../out.tgz", folder.toString())
                .succeeded();
        return Files.readAllBytes(folder.resolve("out.tgz"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gnu", "pax", "ustar"})
    void readsLongNamesInEachFormatAndSkipsOtherFiles(String format) throws IOException {
        byte[] archive = archive("file=$'" + DEEP.replace("ô", "\\xc3\\xb4") + "'; mkdir -p \"${file%/*}\"; "
                + "printf 'a: 1' >\"$file\"; printf '\\xff' | tee ._a.yaml >notes.txt; tar -cz --format=" + format
                + " .");

        assertThat(Tarball.yamlFiles("flux.tgz", archive)).containsExactly(InputText.of("./" + DEEP, "a: 1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"seq 2000 >a.yaml; tar -c a.yaml | head -c 2048 | gzip", "seq 2000 | gzip"})
    void namesAnArchiveThatIsCutOrIsNoTar(String script) throws IOException {
        byte[] archive = archive(script);

        assertThatThrownBy(() -> Tarball.yamlFiles("flux.tgz", archive))
                .hasMessageStartingWith("flux.tgz is not a complete .tar.gz archive.");
    }
}
