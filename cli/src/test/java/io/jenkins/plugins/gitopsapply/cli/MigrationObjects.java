package io.jenkins.plugins.gitopsapply.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.kind.TrustMaterial;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The objects and files that one of the migration page's commands speaks of, with values for its placeholders. */
final class MigrationObjects {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\b[A-Z_]{2,}\\b");
    private static final Pattern JWT = Pattern.compile("eyJ[\\w-]+\\.(eyJ[\\w-]+)\\.");

    private final Path folder;
    private final String command;
    private final String name = Lab.unique("moved");
    private final Map<String, String> values = new HashMap<>(Map.of(
            "NAME", "value",
            "VALUE", "set",
            "IMAGE", "example:2",
            "ROLE", "ci",
            "ACCOUNT", "viewer",
            "USER", "robot",
            "PASSWORD", Declarations.SECRET));
    private final Supplier<Object> state;

    /**
     * @param command argocd's, which tells what must exist
     * @param notes the code in the row's notes, which may hold the spec of part.yaml
     */
    MigrationObjects(Path folder, String command, List<String> notes) throws IOException {
        this.folder = folder;
        this.command = command;
        state = switch (command.replaceFirst(" .*", "")) {
            case "app" -> application(notes);
            case "appset" -> set();
            case "proj" -> project();
            case "repo", "repocreds" -> remote();
            case "cert" -> certificates();
            case "gpg" -> gpgKey();
            case "account" -> account();
            default -> throw new AssertionError("No objects are made for " + command);
        };
    }

    /** The result of the last command, if those before it succeed. */
    Program argocd(List<String> commands) {
        var result = new Program(0, "", "");
        for (String line : commands) {
            result.succeeded();
            Stream<String> start =
                    Stream.of("env", "--chdir", folder.toString(), "argocd", "--plaintext", "--grpc-web");
            result = withRefreshes(() -> Program.run(
                    Map.of(
                            "ARGOCD_SERVER", Lab.setting("ARGOCD").replace("http://", ""),
                            "ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN")),
                    "",
                    Stream.concat(start, Stream.of(fill(line).split(" "))).toList()));
        }
        return result;
    }

    /** The argocd program can miss the end of its sync, and then waits until the application changes again. */
    private Program withRefreshes(Supplier<Program> argocd) {
        CompletableFuture<Program> running = CompletableFuture.supplyAsync(argocd, Threads.workers());
        while (command.matches("app (sync|rollback) .*")
                && running.copy().completeOnTimeout(null, 10, TimeUnit.SECONDS).join() == null) {
            ManifestRun.asAdmin("GET", fill("applications/APP?refresh=normal"), null);
        }
        return running.join();
    }

    Program gitopsApply(String line) {
        return new Terminal(folder).connected().run(fill(line).split(" "));
    }

    /** What is there now, and the claims of any token in a command's output, without what makes these objects unique. */
    JsonNode state(String output) {
        ObjectNode all = Json.object().set("objects", Json.tree(state.get()));
        Matcher token = JWT.matcher(output);
        if (token.find()) {
            JsonNode claims = Json.parse(new String(Base64.getUrlDecoder().decode(token.group(1)), UTF_8));
            all.put("tokenOf", Json.text(claims, "/sub")).put("expires", claims.has("exp"));
        }
        return Json.parse(Lab.withoutUnique(all.toString()));
    }

    /** What a command that only reads must show. */
    String finding() {
        if (command.contains("list-tokens")) {
            return fill("TOKEN_ID");
        }
        return command.contains("-o yaml") ? "path: app" : command.contains("diff") ? "newest" : fill("APP");
    }

    /** It has no finalizer, and is deployed where the command needs that. */
    private Supplier<Object> application(List<String> notes) throws IOException {
        var workload = new Workload();
        boolean kustomize = command.contains("kustomize");
        if (kustomize) {
            workload.commit("kustomization.yaml", "resources: [settings.yaml]");
        } else {
            Chart.in(workload);
        }
        String app = workload.name();
        values.putAll(Map.of("APP", app, "LABELS", "moved=" + app, "ID", "0", "REVISION", "earlier"));
        workload.repository().git("branch", "earlier");
        String manifest = workload.manifest("labels: {moved: " + app + "}", "main", "project: default");
        write("app.yaml", manifest);
        for (String note : notes) {
            if (note.startsWith("spec:")) {
                write("part.yaml", "kind: Application\nmetadata: {name: " + app + "}\n" + fill(note));
            }
        }
        String parameters =
                kustomize ? "" : "helm: {parameters: [{name: value, value: first}, {name: unused, value: a}]}, ";
        Cluster.create("applications", "argocd", manifest.replace("path: app", parameters + "path: app"));
        if (command.matches("app (diff|sync|rollback|delete|get).*")) {
            deploy(workload);
        }
        return () -> {
            JsonNode live = Cluster.application(app);
            return List.of(
                    // Only our rollback changes the spec, as its row says.
                    command.contains("rollback") ? "" : live.path("spec"),
                    live.at("/status/history").size(),
                    Json.text(Cluster.get("configmaps", app, "settings"), "/data/other"),
                    Cluster.get("configmaps", app, "extra").isObject());
        };
    }

    private void deploy(Workload workload) {
        if (command.contains("rollback")) {
            gitopsApply("sync APP").succeeded();
        }
        workload.commit("values.yaml", "{other: second, ready: true}");
        if (command.contains("--prune")) {
            workload.commit("templates/extra.yaml", Manifests.configMap("extra", "1"));
        }
        gitopsApply("sync APP").succeeded();
        if (command.contains("--prune")) {
            workload.commit("templates/extra.yaml", "");
        }
        if (command.matches("app diff.*|.*--(prune|hard-refresh)")) {
            workload.commit("values.yaml", "{other: newest, ready: true}");
            ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null);
        }
    }

    private Supplier<Object> set() throws IOException {
        values.put("SET", name);
        write("set.yaml", Declarations.set(name, "default", "a"));
        ManifestRun.given(Declarations.set(name, "default", "a", "b")).apply().succeeded();
        Cluster.await("applications", "argocd", name + "-b");
        return () -> List.of(Cluster.get("applicationsets", "argocd", name).at("/spec/generators/0/list/elements"));
    }

    private Supplier<Object> project() throws IOException {
        values.put("PROJECT", name);
        write("project.yaml", Manifests.project(name, "description: new"));
        Cluster.create("appprojects", "argocd", Manifests.project(name, "sourceRepos: ['*'], roles: [{name: ci}]"));
        if (command.matches(".*(list|delete)-token.*")) {
            issue("--project PROJECT --role ROLE");
            values.put("ISSUED_AT", Json.text(Cluster.project(name), "/spec/roles/0/jwtTokens/0/iat"));
        }
        return () -> {
            JsonNode spec = Cluster.project(name).path("spec");
            return List.of(
                    Json.keys(spec),
                    spec.path("description"),
                    spec.at("/roles/0/jwtTokens").size());
        };
    }

    private Supplier<Object> account() {
        issue("--account ACCOUNT");
        return () -> ManifestRun.asAdmin("GET", fill("account/ACCOUNT"), null)
                .toString()
                .contains(fill("TOKEN_ID"));
    }

    private void issue(String holder) {
        String token = gitopsApply("token create --output json " + holder).succeeded();
        values.put("TOKEN_ID", Json.text(Json.parse(token), "/id"));
    }

    private Supplier<Object> remote() throws IOException {
        boolean template = command.startsWith("repocreds");
        String url = template ? Lab.setting("GITEA") + "/" + name + "/" : Declarations.newRepository();
        values.put(template ? "PREFIX" : "URL", url);
        declare(
                template ? "template.yaml" : "repository.yaml",
                template
                        ? Declarations.template(url, fill("type: git, username: USER, password: PASSWORD"))
                        : Declarations.repository(url, "type: git"));
        return () -> Stream.of("url", "type", "username", "password")
                .map(key -> Declarations.stored(url, key))
                .toList();
    }

    private Supplier<Object> certificates() throws IOException {
        String host = name + ".example.com";
        String knownHost = host + " " + TrustMaterial.hostKey(1);
        values.put("HOST", host);
        write("host.pem", Lab.certificate());
        write("known_hosts", knownHost + "\n");
        declare("tls.yaml", Declarations.configMap("argocd-tls-certs-cm", host, Lab.certificate()));
        declare("ssh.yaml", Declarations.configMap("argocd-ssh-known-hosts-cm", "ssh_known_hosts", knownHost));
        return () -> ManifestRun.asAdmin("GET", "certificates?hostNamePattern=" + host, null);
    }

    private Supplier<Object> gpgKey() throws IOException {
        var keyring = new TrustMaterial.Keyring();
        String key = keyring.expiringIn("1y");
        values.put("KEY", keyring.id());
        write("key.asc", key);
        declare("gpg.yaml", Declarations.configMap("argocd-gpg-keys-cm", keyring.id(), key));
        return () -> Cluster.get("configmaps", "argocd", "argocd-gpg-keys-cm")
                .path("data")
                .has(keyring.id());
    }

    /** Writes a manifest, and applies it if the command is to remove its object. */
    private void declare(String file, String manifest) throws IOException {
        write(file, manifest);
        if (command.contains(" rm ")) {
            gitopsApply("apply -f " + file).succeeded();
        }
    }

    private void write(String file, String text) throws IOException {
        Files.writeString(folder.resolve(file), text);
    }

    private String fill(String text) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(word -> Matcher.quoteReplacement(values.getOrDefault(word.group(), word.group())));
    }
}
