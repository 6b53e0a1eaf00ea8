package io.jenkins.plugins.gitopsapply.flux.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Flux's releases on GitHub, or a mirror with the same layout. */
record ReleasePage(
        HttpUrl root, Downloads downloads, @Nullable String cache) {
    static final String ARCHIVE = "manifests.tar.gz";

    private static final Cache<HttpUrl, byte[]> RECENT = new Cache<>(Duration.ofHours(1));
    private static final Pattern DOWNLOAD = Pattern.compile("/download/(v[^/]+)/");

    FluxVersion latest() {
        HttpReply reply = downloads.send(url("latest/download/" + ARCHIVE));
        Matcher version = DOWNLOAD.matcher(reply.header("Location"));
        if (!version.find()) {
            throw new Failure(
                    root + " does not say which release is the latest.",
                    "Set " + argument("version") + " to a version number.");
        }
        return FluxVersion.supported(version.group(1));
    }

    /** The release's archive, which has passed its checksum whether it was downloaded now or earlier. */
    byte[] archive(FluxVersion version, RunLog log) {
        HttpUrl archive = url("download/" + version + "/" + ARCHIVE);
        return RECENT.get(
                archive,
                () -> stored(archive).orElseGet(() -> {
                    log.event("Downloading " + archive);
                    byte[] checksums = downloads.get(url("download/" + version + "/" + version.checksumFile()));
                    byte[] bytes = downloads.get(archive);
                    verify(ARCHIVE, bytes, version, checksums);
                    folder(archive).ifPresent(folder -> store(folder, bytes, log));
                    return bytes;
                }));
    }

    static void verify(String name, byte[] bytes, FluxVersion version, byte[] checksums) {
        String actual = Digest.sha256(bytes);
        if (new String(checksums, UTF_8).lines().noneMatch(line -> line.startsWith(actual))) {
            throw new Failure(
                    name + " is not from Flux " + version + ": its SHA-256, " + actual + ", is not in "
                            + version.checksumFile() + ".",
                    "Check " + argument("version") + ", and download the file again.");
        }
    }

    private HttpUrl url(String path) {
        return requireNonNull(root.resolve(path));
    }

    private Optional<Path> folder(HttpUrl archive) {
        return Optional.ofNullable(cache).map(name -> Path.of(name, Digest.fingerprint(Json.tree(archive.toString()))));
    }

    /** A file is named for its checksum, so one that is damaged or half written is skipped. */
    private Optional<byte[]> stored(HttpUrl archive) {
        return folder(archive).map(folder -> folder.toFile().listFiles()).stream()
                .flatMap(Stream::of)
                .flatMap(file ->
                        ReleaseSource.read(file.toPath())
                                .filter(bytes -> Digest.sha256(bytes).equals(file.getName()))
                                .stream())
                .findFirst();
    }

    private static void store(Path folder, byte[] bytes, RunLog log) {
        try {
            Files.write(Files.createDirectories(folder).resolve(Digest.sha256(bytes)), bytes);
        } catch (IOException e) {
            log.print("The download is not cached, since " + folder + " cannot be written.");
        }
    }
}
