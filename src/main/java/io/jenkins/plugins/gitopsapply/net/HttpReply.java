package io.jenkins.plugins.gitopsapply.net;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.InputStream;
import okhttp3.Headers;
import okio.Buffer;
import okio.ByteString;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A server's whole answer. */
@Restricted(NoExternalUse.class)
public final class HttpReply {
    private final int status;
    private final Headers headers;
    private final ByteString body;

    public HttpReply(int status, Headers headers, ByteString body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    public int status() {
        return status;
    }

    public boolean successful() {
        return status / 100 == 2;
    }

    public boolean redirects() {
        return status / 100 == 3;
    }

    /** Whether a gateway or the server says that it cannot answer just now. */
    public boolean unavailable() {
        return status == 408 || status == 429 || (status >= 502 && status <= 504);
    }

    /** The header's value; empty where there is none. */
    public String header(String name) {
        return requireNonNullElse(headers.get(name), "");
    }

    public byte[] bytes() {
        return body.toByteArray();
    }

    public InputStream stream() {
        return new Buffer().write(body).inputStream();
    }

    public String text() {
        return body.utf8();
    }

    /** The body as a tree, or a missing node where it is not JSON. */
    public JsonNode json() {
        return Json.parse(stream());
    }
}
