package io.jenkins.plugins.gitopsapply.flux.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A release of Flux. */
@Restricted(NoExternalUse.class)
public record FluxVersion(int major, int minor, int patch) implements Comparable<FluxVersion> {
    public static final FluxVersion DEFAULT = new FluxVersion(2, 8, 5);

    /** The rules for rendering live in the flux program, not in a release's files, and are the same in this range. */
    private static final FluxVersion OLDEST = new FluxVersion(2, 7, 2);

    private static final FluxVersion FIRST_UNKNOWN = new FluxVersion(2, 10, 0);

    private static final Pattern FORM = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4})");

    public static Optional<FluxVersion> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        return parts.matches()
                ? Optional.of(new FluxVersion(
                        Integer.parseInt(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3))))
                : Optional.empty();
    }

    static FluxVersion supported(String text) {
        return parse(text)
                .filter(version -> version.compareTo(OLDEST) >= 0 && version.compareTo(FIRST_UNKNOWN) < 0)
                .orElseThrow(() -> Failure.invalid(
                        "Flux \"" + text + "\" is not a supported version.",
                        "Set " + argument("version") + " to one from " + OLDEST + " to v" + FIRST_UNKNOWN.major + "."
                                + (FIRST_UNKNOWN.minor - 1)
                                + ".x. A later one needs a newer version of GitOps Apply."));
    }

    String checksumFile() {
        return "flux_" + toString().substring(1) + "_checksums.txt";
    }

    @Override
    public int compareTo(FluxVersion other) {
        return Comparator.comparingInt(FluxVersion::major)
                .thenComparingInt(FluxVersion::minor)
                .thenComparingInt(FluxVersion::patch)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return "v" + major + "." + minor + "." + patch;
    }
}
