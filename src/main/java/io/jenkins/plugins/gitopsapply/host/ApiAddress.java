package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Finds a host's API, and a repository's name there, from the URL for Git and the API's URL if one is given. */
record ApiAddress(GitUrl repository, @Nullable String apiUrl) {
    String host() {
        return repository.host().toLowerCase(Locale.ROOT);
    }

    /** A host that is reached over SSH is taken to have its API under the same name, over HTTPS. */
    String origin() {
        return repository.isSsh()
                ? "https://" + host()
                : repository.scheme() + "://" + host() + (repository.port() < 0 ? "" : ":" + repository.port());
    }

    /** The segments of the repository's path, decoded and without ".git". */
    List<String> segments() {
        List<String> segments = Stream.of(
                        repository.path().replaceFirst("(\\.git)?/*$", "").split("/"))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
        if (segments.contains(".") || segments.contains("..")) {
            throw notOfForm("a path without . or ..");
        }
        return segments;
    }

    /** The last segments of the path, which name the repository. Any before them are the path of the host itself. */
    List<String> name(int count, String form) {
        List<String> segments = segments();
        if (segments.size() < count) {
            throw notOfForm(form);
        }
        return segments.subList(segments.size() - count, segments.size());
    }

    /**
     * The URL of the host itself.
     *
     * @param nameSegments how many segments at the end of the repository's path are not the host's
     * @param apiPath a regular expression for the end of a given URL, which may be written with or without it
     */
    String site(int nameSegments, String apiPath) {
        List<String> segments = segments();
        List<String> sitePath = segments.subList(0, segments.size() - nameSegments);
        if (apiUrl == null) {
            HttpUrl.Builder site = HttpUrl.get(origin()).newBuilder();
            sitePath.forEach(site::addPathSegment);
            return site.toString().replaceFirst("/$", "");
        }
        // Otherwise PREFIX/x/other/repository would reach a repository outside the URL prefix that has the credential.
        if (!sitePath.isEmpty() && !sitePath.equals(givenSitePath(apiPath))) {
            throw Failure.invalid(
                    repository + " is not a repository of the API at " + apiUrl + ".",
                    "Check the repository's URL and " + argument("apiUrl") + ".");
        }
        return apiUrl.replaceFirst(apiPath + "$", "");
    }

    /** The path of the host itself in the given URL of its API. */
    List<String> givenSitePath(String apiPath) {
        return apiUrl == null
                ? List.of()
                : HttpUrl.get(apiUrl.replaceFirst(apiPath + "$", "")).pathSegments().stream()
                        .filter(segment -> !segment.isEmpty())
                        .toList();
    }

    Failure notOfForm(String form) {
        return Failure.invalid(
                repository + " is not the URL of a repository on this kind of Git host.",
                "Use the repository's clone URL, with " + form + ", or correct the kind of the Git host.");
    }
}
