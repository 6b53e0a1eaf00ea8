package io.jenkins.plugins.gitopsapply.cli.permissions;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.kind.TrustMaterial;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.util.Map;
import java.util.function.Consumer;

/** Sets up each task of the table, which it finds by the start of the row. */
final class Tasks {
    private static final String PLAN = "plan -f in.yaml";
    private static final String APPLY = "apply -f in.yaml";
    private static final String DESTROY = "destroy -f in.yaml";

    private static final Map<String, Consumer<TaskAttempt>> TASKS = Map.ofEntries(
            entry("Promote under", attempt -> promotion(attempt, ", syncPolicy: {automated: {}}")),
            entry("Promote with no", attempt -> promotion(attempt, "")),
            entry(
                    "Read applications",
                    attempt -> attempt.running("get app " + saved(attempt).name())),
            entry("Plan an application,", attempt -> {
                deployed(attempt).set("2");
                attempt.running(PLAN + " --sync --preview").showing("ConfigMap");
            }),
            entry("Preview by copy", attempt -> {
                declared(attempt);
                attempt.running(PLAN + " --preview-by-copy").showing("ConfigMap");
            }),
            entry("Create an application", attempt -> {
                declared(attempt);
                attempt.running(APPLY);
            }),
            entry(
                    "Update an application",
                    attempt -> attempt.running(
                            "apply --revision HEAD --name " + saved(attempt).name(), APPLY)),
            entry("Move an application", attempt -> {
                String other = attempt.name + "-other";
                Workload workload = saved(attempt);
                attempt.given(Manifests.project(other, Manifests.OPEN_PROJECT))
                        .about("applications", attempt.name + "/*", other + "/*")
                        .declaring(workload.manifest("", "main", "project: " + other))
                        .running(APPLY);
            }),
            entry("Wait for an application", attempt -> {
                deployed(attempt);
                attempt.running(APPLY + " --wait");
            }),
            entry("Sync an application", attempt -> {
                String name = saved(attempt).name();
                attempt.running(APPLY + " --sync", "sync --even-if-synced " + name);
            }),
            entry("Sync to an approved", attempt -> {
                saved(attempt);
                String plan = attempt.asAdmin(PLAN + " --sync --output json");
                attempt.running(APPLY + " --sync --expect-plan " + Json.text(Json.parse(plan), "/digest"));
            }),
            entry("Roll an application back", attempt -> {
                Workload workload = deployed(attempt);
                workload.set("2");
                attempt.asAdmin("sync " + workload.name());
                attempt.running("rollback " + workload.name());
            }),
            entry("Destroy an application", attempt -> {
                saved(attempt);
                attempt.running(DESTROY + " --cascade");
            }),
            entry("Prune an application", attempt -> {
                String kept = Manifests.application(attempt.name, "", "", "project: " + attempt.name);
                String gone = Manifests.application(attempt.name + "-gone", "", "", "project: " + attempt.name);
                inProject(attempt).declaring(kept, gone).asAdmin(APPLY + " --no-validate --owner " + attempt.name);
                attempt.declaring(kept)
                        .running(APPLY + " --prune --owner " + attempt.name)
                        .showing("-gone");
            }),
            entry(
                    "Plan an ApplicationSet",
                    attempt -> savedSet(attempt)
                            .declaring(set(attempt, "b"))
                            .running(PLAN)
                            .showing(attempt.name + "-a")),
            entry(
                    "Create an ApplicationSet",
                    attempt -> inProject(attempt).declaring(set(attempt, "a")).running(APPLY, PLAN)),
            entry(
                    "Update an ApplicationSet",
                    attempt ->
                            savedSet(attempt).declaring(set(attempt, "a", "b")).running(APPLY + " --wait")),
            entry(
                    "Destroy an ApplicationSet",
                    attempt -> savedSet(attempt).running(DESTROY).showing(attempt.name + "-a")),
            entry(
                    "Plan a project",
                    attempt ->
                            inProject(attempt).declaring(project(attempt, "")).running(PLAN)),
            entry(
                    "Create a project",
                    attempt -> attempt.declaring(project(attempt, "")).running(APPLY)),
            entry(
                    "Update a project",
                    attempt -> inProject(attempt)
                            .declaring(project(attempt, "description: new"))
                            .running(APPLY)),
            entry("Change a project's", attempt -> {
                String repository = Lab.setting("GIT") + "/" + attempt.name;
                String server = Declarations.newServer();
                attempt.given(Manifests.project(attempt.name, ""))
                        .about("repositories", repository)
                        .about("clusters", server)
                        .declaring(Manifests.project(
                                attempt.name,
                                "sourceRepos: ['%s'], destinations: [{server: '%s', namespace: a}]"
                                        .formatted(repository, server)))
                        .running(APPLY);
            }),
            entry(
                    "Destroy a project",
                    attempt ->
                            inProject(attempt).declaring(project(attempt, "")).running(DESTROY)),
            entry(
                    "Plan a repository",
                    attempt -> attempt.given(remotes(attempt)).running(PLAN)),
            entry(
                    "Create a repository",
                    attempt -> attempt.declaring(remotes(attempt)).running(APPLY)),
            entry("Update a repository", attempt -> {
                String repository = remotes(attempt)[0];
                attempt.given(repository)
                        .declaring(repository.replace("first", "second"))
                        .running(APPLY);
            }),
            entry("Update a credential template", attempt -> {
                String template = remotes(attempt)[1];
                attempt.given(template)
                        .declaring(template.replace("first", "second"))
                        .running(APPLY);
            }),
            entry(
                    "Destroy a repository",
                    attempt -> attempt.given(remotes(attempt)).running(DESTROY)),
            entry("Plan a cluster", attempt -> attempt.given(cluster(attempt)).running(PLAN)),
            entry(
                    "Create a cluster",
                    attempt -> attempt.declaring(cluster(attempt)).running(APPLY)),
            entry("Update a cluster", attempt -> {
                String cluster = cluster(attempt);
                attempt.given(cluster)
                        .declaring(cluster.replace("first", "second"))
                        .running(APPLY);
            }),
            entry(
                    "Destroy a cluster",
                    attempt -> attempt.given(cluster(attempt)).running(DESTROY)),
            entry(
                    "Plan a TLS certificate",
                    attempt ->
                            attempt.given(certificates(attempt)).running(PLAN).showing("no changes")),
            entry(
                    "Add a TLS certificate",
                    attempt -> attempt.declaring(certificates(attempt)).running(APPLY)),
            entry(
                    "Destroy a TLS certificate",
                    attempt -> attempt.given(certificates(attempt)).running(DESTROY)),
            entry("Add a GPG key", attempt -> attempt.declaring(gpgKey()).running(APPLY)),
            entry("Destroy a GPG key", attempt -> attempt.given(gpgKey()).running(DESTROY)),
            entry(
                    "List a project role's",
                    attempt -> inProject(attempt).running("token list --role ci --project " + attempt.name)),
            entry(
                    "Issue and revoke a project role's",
                    attempt -> tokens(inProject(attempt), " --role ci --project " + attempt.name)),
            entry(
                    "Issue and revoke another account's",
                    attempt -> tokens(attempt.about("accounts", "viewer"), " --account viewer")));

    private Tasks() {}

    static void prepare(String task, TaskAttempt attempt) {
        String key = TASKS.keySet().stream()
                .filter(task::startsWith)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No test does this task: " + task));
        requireNonNull(TASKS.get(key)).accept(attempt);
    }

    private static String project(TaskAttempt attempt, String more) {
        return Manifests.project(attempt.name, Manifests.OPEN_PROJECT + ", roles: [{name: ci}], " + more);
    }

    private static TaskAttempt inProject(TaskAttempt attempt) {
        return attempt.given(project(attempt, ""));
    }

    private static void promotion(TaskAttempt attempt, String policy) {
        var repository = new ConfigRepository();
        String namespace = Cluster.newNamespace("shop");
        inProject(attempt)
                .declaring(Manifests.object(
                        "Application",
                        namespace,
                        "",
                        "project: %s, %s, source: {repoURL: '%s', path: prod, targetRevision: main}%s"
                                .formatted(attempt.name, Manifests.destination(namespace), repository.url(), policy)))
                .asAdmin(APPLY + " --sync");
        attempt.running("promote %s --image %s:2 --url %s --ca-file %s --password %s"
                .formatted(
                        namespace, ConfigRepository.WEB, repository.url(), Lab.setting("CA"), GiteaRepository.token()));
    }

    private static Workload declared(TaskAttempt attempt) {
        var workload = new Workload();
        inProject(attempt).declaring(workload.manifest("", "main", "project: " + attempt.name));
        return workload;
    }

    private static Workload saved(TaskAttempt attempt) {
        Workload workload = declared(attempt);
        attempt.asAdmin(APPLY);
        return workload;
    }

    private static Workload deployed(TaskAttempt attempt) {
        Workload workload = declared(attempt);
        attempt.asAdmin(APPLY + " --sync --wait");
        return workload;
    }

    private static String set(TaskAttempt attempt, String... elements) {
        return Declarations.set(attempt.name, attempt.name, elements);
    }

    private static TaskAttempt savedSet(TaskAttempt attempt) {
        inProject(attempt).declaring(set(attempt, "a")).asAdmin(APPLY + " --wait");
        Cluster.await("applications", "argocd", attempt.name + "-a");
        return attempt;
    }

    /** A repository and a credential template. */
    private static String[] remotes(TaskAttempt attempt) {
        String repository = Declarations.newRepository();
        String prefix = Lab.setting("GITEA") + "/" + attempt.name + "/";
        attempt.about("repositories", repository, prefix + "*");
        return new String[] {
            Declarations.repository(repository, "name: first"),
            Declarations.template(prefix, "username: first, password: " + Declarations.SECRET)
        };
    }

    private static String cluster(TaskAttempt attempt) {
        String server = Declarations.newServer();
        attempt.about("clusters", server);
        return Declarations.cluster(
                server, attempt.name, "stage: first", Declarations.login(Lab.setting("KUBERNETES_TOKEN")));
    }

    private static String[] certificates(TaskAttempt attempt) {
        String host = attempt.name + ".example.com";
        return new String[] {
            Declarations.configMap("argocd-tls-certs-cm", host, TrustMaterial.certificate("/CN=" + host)),
            Declarations.configMap(
                    "argocd-ssh-known-hosts-cm", "ssh_known_hosts", host + " " + TrustMaterial.hostKey(1))
        };
    }

    private static String gpgKey() {
        var keyring = new TrustMaterial.Keyring();
        return Declarations.configMap("argocd-gpg-keys-cm", keyring.id(), keyring.expiringIn("1y"));
    }

    private static void tokens(TaskAttempt attempt, String holder) {
        String id = Json.text(Json.parse(attempt.asAdmin("token create --output json" + holder)), "/id");
        attempt.running("token create --expires-in 1m" + holder, "token revoke --id " + id + holder);
    }
}
