package io.jenkins.plugins.gitopsapply.plan.masking;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** What the name of a key, parameter, flag or variable says about its value. */
enum SecretName {
    ORDINARY,
    SECRET,
    /** The value names a Secret or a part of one, as that of {@code existingSecret} does. */
    REFERENCE,
    /** Either of those, as with {@code passwordKey}. It is a reference if the value looks like a name. */
    AMBIGUOUS;

    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");
    private static final Pattern SECRET_WORDS = Pattern.compile(
            "passw(or)?d|passphrase|secret|token(?!iz)|credential|\\b(pass|pwd|dsn|creds)\\b"
                    + "|(api|access|private|signing|encryption|license|master|account|ssh|tls|client) ?key|cert ?key|key ?data|connection ?string|dockerconfig");
    private static final Pattern REFERENCE_WORDS = Pattern.compile(
            "\\bexisting secret|pull secrets?$|secret names?$|(secret|key|token|password) ref$|^(name|namespace|type|mount path)$");
    private static final Pattern AMBIGUOUS_WORDS = Pattern.compile(
            "(passw(or)?d|token|credentials?) key$|\\b(passw(or)?d|credentials?|tls|ca|cert|from|existing .*) secret$");
    /** Such a name configures a secret without holding it. */
    private static final Pattern SETTING_WORDS = Pattern.compile(
            "\\b(names?|namespace|ref|path|file|dir|arn|stdin|enabled|create|type|mode|class|method|policy|strategy|format|version"
                    + "|annotations|labels|length|size|ttl|timeout|expiry|expiration|lifetime|duration|interval|seconds"
                    + "|token (url|uri|endpoint)|max tokens|secret store|external secrets)$");

    private static final Pattern IDENTIFIER =
            Pattern.compile("([a-z]+\\d?[._-]){0,8}[a-z]{1,20}([A-Z][a-z]+){0,8}|[A-Z]{1,20}(_[A-Z]+){0,8}");

    /** The same few names come up in every object, and classifying one is most of the cost of masking. */
    private static final Map<String, SecretName> CLASSIFIED = new ConcurrentHashMap<>();

    private static final int MAX_CACHED = 5_000;

    static boolean holdsSecret(String name, String value) {
        return of(name, value) == SECRET;
    }

    /** Never {@link #AMBIGUOUS}. The value of a list or a mapping is empty. */
    static SecretName of(String name, String value) {
        if (CLASSIFIED.size() > MAX_CACHED) {
            CLASSIFIED.clear();
        }
        SecretName classified = CLASSIFIED.computeIfAbsent(name, SecretName::classify);
        return classified != AMBIGUOUS ? classified : isIdentifier(value) ? REFERENCE : SECRET;
    }

    /** Whether it is made of words, as the names of Secrets and of their keys are. */
    static boolean isIdentifier(String value) {
        return IDENTIFIER.matcher(value).matches();
    }

    private static SecretName classify(String name) {
        String words = WORD_BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        if (REFERENCE_WORDS.matcher(words).find()) {
            return REFERENCE;
        }
        if (!SECRET_WORDS.matcher(words).find() || SETTING_WORDS.matcher(words).find()) {
            return ORDINARY;
        }
        return AMBIGUOUS_WORDS.matcher(words).find() ? AMBIGUOUS : SECRET;
    }
}
