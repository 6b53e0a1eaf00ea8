package io.jenkins.plugins.gitopsapply.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** One cluster, user or context of a kubeconfig. Every reference to a local file or program passes through here. */
record KubeconfigEntry(
        InputText source,
        Document document,
        String pointer,
        @Nullable LocalAccess permitted) {
    JsonNode node(String key) {
        return document.tree().at(pointer + "/" + key);
    }

    String text(String key) {
        return Json.text(document.tree(), pointer + "/" + key);
    }

    /** The text given in base64 as {@code KEY-data}, or in the file that {@code KEY} names. */
    @Nullable
    String pem(String key) {
        String data = text(key + "-data");
        if (data.isEmpty()) {
            return text(key).isEmpty() ? null : file(key);
        }
        try {
            return new String(Base64.getDecoder().decode(data.replaceAll("\\s", "")), UTF_8);
        } catch (IllegalArgumentException e) {
            throw failure(key + "-data", key + "-data is not base64.", "Encode the whole PEM text with base64.")
                    .causedBy(e);
        }
    }

    String file(String key) {
        return new String(read(document.location(pointer + "/" + key) + ": the file", path(key)), UTF_8);
    }

    Path path(String key) {
        return Path.of(localAccess(key).folder()).resolve(source.name()).resolveSibling(text(key));
    }

    LocalAccess localAccess(String key) {
        if (permitted == null) {
            throw failure(
                    key,
                    key + " would use a local file or program, which is not allowed here.",
                    "Run the step on an agent instead of the Jenkins controller, or embed the credentials: kubectl config view --minify --flatten.");
        }
        return permitted;
    }

    void refuse(String key, String remedy) {
        if (!text(key).isEmpty() || !node(key).isEmpty()) {
            throw failure(key, "\"" + key + "\" is not supported.", remedy);
        }
    }

    Failure failure(String key, String cause, String remedy) {
        return Failure.invalid(document.location(pointer + "/" + key) + ": " + cause, remedy);
    }

    static byte[] read(String what, Path file) {
        try {
            return InputLimit.FILE.read(file.toString(), file);
        } catch (IOException e) {
            throw Failure.invalid(what + " " + file + " cannot be read.", "Check its path and permissions.")
                    .causedBy(e);
        }
    }

    @Override
    public String toString() {
        return document.location(pointer);
    }
}
