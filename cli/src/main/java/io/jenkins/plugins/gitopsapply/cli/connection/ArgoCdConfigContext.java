package io.jenkins.plugins.gitopsapply.cli.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One context of the argocd program's config file: a server's settings and a user's token. The file is only read. */
record ArgoCdConfigContext(JsonNode server, JsonNode user) {
    static final ArgoCdConfigContext NONE =
            new ArgoCdConfigContext(MissingNode.getInstance(), MissingNode.getInstance());

    /**
     * The named context, else the current one. A server that is named without a context only gets a context of its
     * own, so that it is never sent another server's token.
     */
    static ArgoCdConfigContext find(
            ProcessEnvironment process, Optional<String> file, Optional<String> name, Optional<String> address) {
        Optional<String> path = file.or(() -> usualFile(process));
        if (path.isEmpty()) {
            if (name.isPresent()) {
                throw Failure.invalid(
                        "There is no argocd config file, so no context \"" + name.get() + "\".",
                        "Name the file with --config, or make it with argocd login.");
            }
            return NONE;
        }
        JsonNode config = DocumentParser.parse(InputText.of(path.get(), process.read("--config", path.get()))).stream()
                .<JsonNode>map(Document::tree)
                .findFirst()
                .orElse(MissingNode.getInstance());
        String current = Json.text(config, "/current-context");
        if (name.isPresent() || (address.isEmpty() && !current.isEmpty())) {
            return named(config, name.orElse(current), path.get());
        }
        return Json.items(config.path("contexts"))
                .filter(context -> address.filter(
                                asked -> hostAndPort(asked).equals(hostAndPort(Json.text(context, "/server"))))
                        .isPresent())
                .max(Comparator.comparing(context -> Json.text(context, "/name").equals(current)))
                .map(context -> of(config, context))
                .orElse(NONE);
    }

    private static Optional<String> usualFile(ProcessEnvironment process) {
        Optional<Path> home = process.variable("HOME")
                .or(() -> process.variable("USERPROFILE"))
                .map(process.directory()::resolve);
        return process.variable("ARGOCD_CONFIG_DIR")
                .map(process.directory()::resolve)
                .or(() -> home.map(folder -> folder.resolve(".argocd")).filter(Files::isDirectory))
                .or(() -> process.variable("XDG_CONFIG_HOME")
                        .map(folder -> process.directory().resolve(folder).resolve("argocd")))
                .or(() -> home.map(folder -> folder.resolve(".config/argocd")))
                .map(folder -> folder.resolve("config"))
                .filter(Files::isRegularFile)
                .map(Path::toString);
    }

    private static ArgoCdConfigContext named(JsonNode config, String name, String path) {
        JsonNode context = entry(config, "contexts", "name", name);
        if (context.isMissingNode()) {
            List<String> names = Json.items(config.path("contexts"))
                    .map(each -> Json.text(each, "/name"))
                    .toList();
            throw Failure.invalid(
                    path + " has no context \"" + name + "\".",
                    names.isEmpty() ? "Make one with argocd login." : NameSuggestions.suggest(name, names));
        }
        return of(config, context);
    }

    private static ArgoCdConfigContext of(JsonNode config, JsonNode context) {
        return new ArgoCdConfigContext(
                entry(config, "servers", "server", Json.text(context, "/server")),
                entry(config, "users", "name", Json.text(context, "/user")));
    }

    private static JsonNode entry(JsonNode config, String list, String key, String value) {
        return Json.items(config.path(list))
                .filter(each -> each.path(key).asText().equals(value))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static String hostAndPort(String address) {
        return address.strip()
                .replaceFirst("^https?://", "")
                .replaceFirst("/.*", "")
                .replaceFirst(":443$", "");
    }

    boolean is(String key) {
        return server.path(key).asBoolean();
    }

    Optional<String> text(String key) {
        return Optional.of(Json.text(server, "/" + key)).filter(value -> !value.isEmpty());
    }

    Optional<String> pem(String key) {
        try {
            return text(key).map(data -> new String(Base64.getDecoder().decode(data.strip()), UTF_8));
        } catch (IllegalArgumentException e) {
            throw Failure.invalid(key + " in the argocd config file is not base64.", "Run argocd login again.");
        }
    }

    Optional<String> token() {
        return Optional.of(Json.text(user, "/auth-token")).filter(value -> !value.isEmpty());
    }

    @Override
    public String toString() {
        return text("server").orElse("no context");
    }
}
