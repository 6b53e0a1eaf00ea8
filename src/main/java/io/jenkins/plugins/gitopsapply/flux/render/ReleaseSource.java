package io.jenkins.plugins.gitopsapply.flux.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where Flux's manifests come from.
 *
 * @param version {@code latest}, or null for that of an export and otherwise the default
 * @param manifests a file or URL; one that ends in a slash stands for Flux's releases page; null for that page itself
 * @param folder where a relative file is looked for; null forbids local files, as on a Jenkins controller
 * @param cache a folder for downloads; null to keep them in memory only
 */
@Restricted(NoExternalUse.class)
public record ReleaseSource(
        @Nullable String version,
        @Nullable String manifests,
        @Nullable String folder,
        @Nullable String cache,
        @Nullable HttpProxy proxy)
        implements Serializable {
    private static final String RELEASES = "https://github.com/fluxcd/flux2/releases/";
    private static final String LATEST = "latest";

    public void check(Problems problems) {
        if (version != null && !version.equals(LATEST)) {
            problems.collect(() -> FluxVersion.supported(version));
        }
    }

    public FluxRelease load(InstallOptions installation, RunContext context) {
        String location = requireNonNullElse(manifests, RELEASES);
        var downloads = new Downloads(proxy, context.retry());
        if (location.matches("(?i)https?://.*/")) {
            var page = new ReleasePage(Downloads.url(location), downloads, cache);
            FluxVersion chosen = LATEST.equals(version) ? page.latest() : named().orElse(FluxVersion.DEFAULT);
            return FluxRelease.read(
                    ReleasePage.ARCHIVE, page.archive(chosen, context.log()), Optional.of(chosen), installation);
        }
        if (LATEST.equals(version)) {
            throw Failure.invalid(
                    argument("version") + " cannot be \"latest\" when " + argument("manifests") + " is a single file.",
                    "Set it to the version of that file.");
        }
        if (location.matches("(?i)https?://.*")) {
            HttpUrl url = Downloads.url(location);
            String name = url.pathSegments().get(url.pathSize() - 1);
            return given(
                    name,
                    downloads.get(url),
                    other -> downloads.find(requireNonNull(url.resolve(other))),
                    installation,
                    context);
        }
        Path file = file(location);
        byte[] bytes = read(file)
                .orElseThrow(() -> Failure.invalid(
                        argument("manifests") + ": " + location + " cannot be read.",
                        "Check the path, which is relative to " + folder + "."));
        return given(
                String.valueOf(file.getFileName()),
                bytes,
                other -> read(file.resolveSibling(other)),
                installation,
                context);
    }

    private Optional<FluxVersion> named() {
        return Optional.ofNullable(version).map(FluxVersion::supported);
    }

    private FluxRelease given(
            String name,
            byte[] bytes,
            Function<String, Optional<byte[]>> beside,
            InstallOptions installation,
            RunContext context) {
        FluxRelease release = FluxRelease.read(name, bytes, named(), installation);
        if (!release.labelled()) {
            String checksums = release.version().checksumFile();
            beside.apply(checksums)
                    .ifPresentOrElse(
                            listed -> ReleasePage.verify(name, bytes, release.version(), listed),
                            () -> context.log()
                                    .warn(name + " does not name its Flux version. It will be labelled "
                                            + release.version() + " without a check. To check it, put " + checksums
                                            + " in the same folder."));
        }
        return release;
    }

    private Path file(String name) {
        if (folder == null) {
            throw Failure.invalid(
                    argument("manifests") + " would read a file of the Jenkins controller, which is not allowed.",
                    "Run the step on an agent, or use a URL.");
        }
        try {
            return Path.of(folder).resolve(name);
        } catch (InvalidPathException e) {
            throw Failure.invalid(
                            argument("manifests") + " is neither a file path nor an HTTP URL.",
                            "Check it for invalid characters.")
                    .causedBy(e);
        }
    }

    static Optional<byte[]> read(Path file) {
        try {
            return Optional.of(InputLimit.FILE.read(file.toString(), file));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
