package io.jenkins.plugins.gitopsapply.plan;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Judges from the name of a key, parameter or variable whether its value is secret. */
final class SecretName {
    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");
    private static final Pattern SECRET = Pattern.compile(
            "passw(or)?d|passphrase|secret|token|credential|\\b(pass|pwd|dsn|creds)\\b"
                    + "|(api|access|private|signing|encryption|license|master|account|ssh|tls|client) ?key|cert ?key|key ?data|connection ?string|dockerconfig");
    /** Such a name points to a secret, or configures one, without holding it. */
    private static final Pattern REFERENCE = Pattern.compile(
            "\\bexisting secret|pull secrets?$|\\b(name|names|namespace|ref|path|file|enabled|ttl|length)$");

    /** The same few names come up in every object, and judging one is most of the cost of masking. */
    private static final Map<String, Boolean> JUDGED = new ConcurrentHashMap<>();

    private static final int MOST_REMEMBERED = 5_000;

    private SecretName() {}

    static boolean matches(String name) {
        if (JUDGED.size() > MOST_REMEMBERED) {
            JUDGED.clear();
        }
        return JUDGED.computeIfAbsent(name, SecretName::judge);
    }

    private static boolean judge(String name) {
        String words = WORD_BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        return SECRET.matcher(words).find() && !REFERENCE.matcher(words).find();
    }
}
