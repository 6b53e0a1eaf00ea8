package io.jenkins.plugins.gitopsapply.plan.masking;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the credentials in the URLs of a text. */
final class UrlSecrets {
    private static final Pattern USER_INFO = Pattern.compile(
            "(?<![\\w+])([\\w+]*+)://((?:\\{\\{[^{}]*+}}|[^/\\s:@\"]*+))(?::(\\{\\{[^{}]*+}}|[^/\\s\"]*))?@(?=([^\\s\"]{0,200}))");
    private static final Pattern QUERY = Pattern.compile("[?&]([\\w.-]++)=(\\{\\{[^{}]*+}}|[^&#\\s\"']++)");
    private static final Pattern SIGNATURE = Pattern.compile("(?i)key|auth|sig|.*signature");
    /** Where a token may stand in place of a user. */
    private static final Pattern TOKEN_SCHEME = Pattern.compile("(?i)(.*\\+)?(https?|wss?|rediss?|nats|oci)");

    private static final Pattern NO_PASSWORD = Pattern.compile("|x-oauth-basic");

    private UrlSecrets() {}

    static List<SecretSpan> find(String text) {
        var spans = new ArrayList<SecretSpan>();
        if (text.contains("@")) {
            USER_INFO.matcher(text).results().forEach(url -> {
                String password = url.group(3);
                boolean userOnly =
                        password == null || NO_PASSWORD.matcher(password).matches();
                if (userOnly && isToken(url)) {
                    spans.add(SecretSpan.of(url, 2));
                } else if (password != null && isSecret(password)) {
                    spans.add(new SecretSpan(url.start(3), url.end(3), url.group(2) + ":" + password));
                }
            });
        }
        if (text.contains("?")) {
            QUERY.matcher(text)
                    .results()
                    .filter(pair -> SecretName.holdsSecret(pair.group(1), pair.group(2))
                            || SIGNATURE.matcher(pair.group(1)).matches())
                    .filter(pair -> isSecret(pair.group(2)))
                    .forEach(pair -> spans.add(SecretSpan.of(pair, 2)));
        }
        return spans;
    }

    /** Azure DevOps and Bitbucket put an account's name in the clone URLs that they offer. */
    private static boolean isToken(MatchResult url) {
        String user = url.group(2);
        String rest = url.group(4);
        return TOKEN_SCHEME.matcher(url.group(1)).matches()
                && isSecret(user)
                && !user.equals("git")
                && !rest.startsWith("bitbucket.org/")
                && !rest.contains("/" + user + "/");
    }

    private static boolean isSecret(String value) {
        return SecretScope.NAMED.hides(value) && !Secrets.hasMask(value);
    }
}
