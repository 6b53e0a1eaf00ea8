package io.jenkins.plugins.gitopsapply.argocd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Request;
import okio.Buffer;
import okio.ByteString;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Argo CD's test of a repository's credentials. Its REST route takes them in the query, which ingresses log. So this one
 * call goes as gRPC-Web, which is plain HTTP/1.1 too, and its answer is turned into the REST API's.
 */
@Restricted(NoExternalUse.class)
public final class RepositoryAccessCheck {
    /** To be sent a repository, as the REST API spells it. */
    public static final ApiRoute ROUTE = ApiRoute.to("repository.RepositoryService", "ValidateAccess");

    /** The fields of the message RepoAccessQuery, each at its number. */
    private static final List<String> FIELDS = List.of(
            "",
            "repo",
            "username",
            "password",
            "sshPrivateKey",
            "insecure",
            "tlsClientCertData",
            "tlsClientCertKey",
            "",
            "type",
            "name",
            "enableOCI",
            "githubAppPrivateKey",
            "githubAppID",
            "githubAppInstallationID",
            "githubAppEnterpriseBaseUrl",
            "proxy",
            "project",
            "gcpServiceAccountKey",
            "forceHttpBasicAuth",
            "useAzureWorkloadIdentity",
            "bearerToken",
            "insecureOCIForceHttp",
            "azureServicePrincipalClientId",
            "azureServicePrincipalClientSecret",
            "azureServicePrincipalTenantId",
            "azureActiveDirectoryEndpoint");

    private static final int LENGTH_DELIMITED = 2;
    private static final Map<String, Integer> HTTP_STATUSES = Map.of("0", 200, "7", 403, "14", 503, "16", 401);

    private RepositoryAccessCheck() {}

    static HttpReply test(Http server, Map<String, String> headers, JsonNode repository, Duration timeout) {
        Buffer message = encode(repository);
        Buffer frame = new Buffer().writeByte(0).writeInt((int) message.size()).write(message.readByteArray());
        var request = new Request.Builder()
                .url(server.url(ROUTE.segments().toArray(String[]::new)).build())
                .headers(Headers.of(headers))
                .post(Http.body("application/grpc-web+proto", frame.readByteArray()));
        HttpReply reply = server.send(request, timeout);
        String code = trailer(reply, "grpc-status");
        if (code.isEmpty()) {
            return reply;
        }
        String error = URLDecoder.decode(trailer(reply, "grpc-message").replace("+", "%2B"), UTF_8);
        return new HttpReply(
                HTTP_STATUSES.getOrDefault(code, 500),
                Headers.of(),
                ByteString.encodeUtf8(Json.write(Map.of("message", error))));
    }

    private static Buffer encode(JsonNode repository) {
        ObjectNode query = repository.deepCopy();
        if (query.path("insecureIgnoreHostKey").asBoolean()) {
            query.put("insecure", true);
        }
        var message = new Buffer();
        for (int number = 0; number < FIELDS.size(); number++) {
            JsonNode value = query.path(FIELDS.get(number));
            if (value.isTextual()) {
                byte[] text = value.asText().getBytes(UTF_8);
                varint(message, number << 3 | LENGTH_DELIMITED);
                varint(message, text.length);
                message.write(text);
            } else if (!value.isMissingNode()) {
                varint(message, number << 3);
                varint(message, value.asLong());
            }
        }
        return message;
    }

    private static void varint(Buffer out, long value) {
        long rest = value;
        for (; rest >= 0x80; rest >>= 7) {
            out.writeByte((int) (rest | 0x80));
        }
        out.writeByte((int) rest);
    }

    /** Trailers end the body, or stand among the headers where there is no body. */
    private static String trailer(HttpReply reply, String name) {
        Matcher line = Pattern.compile("(?i)" + name + ": *(.*)").matcher(reply.text());
        return line.find() ? line.group(1) : reply.header(name);
    }
}
