package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import static io.jenkins.plugins.gitopsapply.argocd.kind.repository.RepositoryCredentialsKind.ROUTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import java.util.HashMap;
import java.util.stream.Stream;

/**
 * Lets the API compare and update a credential template that it did not make. It tells that one exists only by the name
 * of its Secret, which is a hash of the URL. If kubectl gave it another name, the API adds a second template, uses either
 * at random, and cannot be told which to delete. So the name is first taken by an empty template, whose URL has the same
 * hash but matches no repository. Where the API made the real one, the name is in use, and nothing is created.
 */
final class TemplatePlaceholder {
    // Argo CD's hash is FNV-1a, with 32 bits.
    private static final int OFFSET = 0x811c9dc5;
    private static final int PRIME = 0x01000193;
    private static final int INVERSE_OF_PRIME = 0x359c449b;

    private TemplatePlaceholder() {}

    static void around(ListEntry template, Runnable update) {
        String url = urlFor(Json.text(template.live(), "/url"));
        boolean created = create(template, url);
        try {
            update.run();
        } finally {
            if (created) {
                // Only once: a second delete would find the real template, by prefix.
                template.planning().client().delete("delete the placeholder " + url, ROUTE.below(url));
            }
        }
    }

    private static boolean create(ListEntry template, String url) {
        try {
            template.send("POST", ROUTE, Json.object().put("url", url));
            return true;
        } catch (ApiError e) {
            if (!e.serverMessage().contains("spec is different")) {
                throw e;
            }
            return false;
        }
    }

    /** Starts with the template's URL, so that RBAC treats both alike. Its ending is searched for from both sides. */
    static String urlFor(String url) {
        String stem = url + "/gitops-apply-placeholder-";
        int start = hash(OFFSET, stem);
        var heads = new HashMap<Integer, String>();
        numbers().limit(1 << 16).forEach(head -> heads.put(hash(start, head), head));
        int goal = hash(OFFSET, url);
        return numbers()
                .filter(tail -> heads.containsKey(unhash(goal, tail)))
                .map(tail -> stem + heads.get(unhash(goal, tail)) + tail)
                .findFirst()
                .orElseThrow();
    }

    private static Stream<String> numbers() {
        return Stream.iterate(0, number -> number + 1).map(number -> Integer.toString(number, Character.MAX_RADIX));
    }

    private static int hash(int before, String text) {
        int state = before;
        for (byte each : text.getBytes(UTF_8)) {
            state = (state ^ Byte.toUnsignedInt(each)) * PRIME;
        }
        return state;
    }

    private static int unhash(int after, String ascii) {
        int state = after;
        for (int i = ascii.length() - 1; i >= 0; i--) {
            state = (state * INVERSE_OF_PRIME) ^ ascii.charAt(i);
        }
        return state;
    }
}
