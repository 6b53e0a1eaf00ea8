package io.jenkins.plugins.gitopsapply.argocd.client;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.net.Http;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A path below {@code /api/v1}, with its query. */
@Restricted(NoExternalUse.class)
public record ApiRoute(List<String> segments, Map<String, String> query, Map<String, List<String>> repeated) {
    public ApiRoute {
        // A wait of format 1 has stored a route without it.
        repeated = requireNonNullElse(repeated, Map.of());
    }

    public static ApiRoute to(String... segments) {
        return new ApiRoute(List.of(segments), Map.of(), Map.of());
    }

    /** Adds a parameter, unless its value is empty. */
    public ApiRoute with(String name, Object value) {
        var more = new TreeMap<>(query);
        more.put(name, value.toString());
        more.values().removeIf(String::isEmpty);
        return new ApiRoute(segments, more, repeated);
    }

    /** Adds a parameter once for each value. */
    public ApiRoute withEach(String name, Collection<?> values) {
        var more = new TreeMap<>(repeated);
        more.put(name, values.stream().map(Object::toString).toList());
        return new ApiRoute(segments, query, more);
    }

    public ApiRoute below(String segment) {
        return new ApiRoute(Stream.concat(segments.stream(), Stream.of(segment)).toList(), query, repeated);
    }

    HttpUrl on(Http http) {
        HttpUrl.Builder url = http.url(
                Stream.concat(Stream.of("api", "v1"), segments.stream()).toArray(String[]::new));
        query.forEach(url::addQueryParameter);
        repeated.forEach((name, values) -> values.forEach(value -> url.addQueryParameter(name, value)));
        return url.build();
    }
}
