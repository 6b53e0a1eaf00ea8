package io.jenkins.plugins.gitopsapply.cli.permissions;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.kind.TrustMaterial;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.Map;
import java.util.function.Consumer;

/** Sets up each task of the table, which it finds by the start of the row. */
final class Tasks {
    private static final String PLAN = "plan -f in.yaml";
    private static final String APPLY = "apply -f in.yaml";
    private static final String DESTROY = "destroy -f in.yaml";

    private static final Map<String, Consumer<TaskAttempt>> TASKS = Map.ofEntries(
            entry(
                    "Read applications",
                    trial -> trial.running("get app " + saved(trial).name())),
            entry("Plan an application,", trial -> {
                deployed(trial).set("2");
                trial.running(PLAN + " --sync --preview").showing("ConfigMap");
            }),
            entry("Preview by copy", trial -> {
                declared(trial);
                trial.running(PLAN + " --preview-by-copy").showing("ConfigMap");
            }),
            entry("Create an application", trial -> {
                declared(trial);
                trial.running(APPLY);
            }),
            entry(
                    "Update an application",
                    trial -> trial.running(
                            "apply --revision HEAD --name " + saved(trial).name(), APPLY)),
            entry("Move an application", trial -> {
                String other = trial.name + "-other";
                Workload workload = saved(trial);
                trial.given(Manifests.project(other, Manifests.OPEN_PROJECT))
                        .about("applications", trial.name + "/*", other + "/*")
                        .declaring(workload.manifest("", "main", "project: " + other))
                        .running(APPLY);
            }),
            entry("Wait for an application", trial -> {
                deployed(trial);
                trial.running(APPLY + " --wait");
            }),
            entry("Sync an application", trial -> {
                String name = saved(trial).name();
                trial.running(APPLY + " --sync", "sync --even-if-synced " + name);
            }),
            entry("Sync to an approved", trial -> {
                saved(trial);
                String plan = trial.asAdmin(PLAN + " --sync --output json");
                trial.running(APPLY + " --sync --expect-plan " + Json.text(Json.parse(plan), "/digest"));
            }),
            entry("Roll an application back", trial -> {
                Workload workload = deployed(trial);
                workload.set("2");
                trial.asAdmin("sync " + workload.name());
                trial.running("rollback " + workload.name());
            }),
            entry("Destroy an application", trial -> {
                saved(trial);
                trial.running(DESTROY + " --cascade");
            }),
            entry("Prune an application", trial -> {
                String kept = Manifests.application(trial.name, "", "", "project: " + trial.name);
                String gone = Manifests.application(trial.name + "-gone", "", "", "project: " + trial.name);
                inProject(trial).declaring(kept, gone).asAdmin(APPLY + " --no-validate --owner " + trial.name);
                trial.declaring(kept)
                        .running(APPLY + " --prune --owner " + trial.name)
                        .showing("-gone");
            }),
            entry(
                    "Plan an ApplicationSet",
                    trial -> savedSet(trial)
                            .declaring(set(trial, "b"))
                            .running(PLAN)
                            .showing(trial.name + "-a")),
            entry(
                    "Create an ApplicationSet",
                    trial -> inProject(trial).declaring(set(trial, "a")).running(APPLY, PLAN)),
            entry(
                    "Update an ApplicationSet",
                    trial -> savedSet(trial).declaring(set(trial, "a", "b")).running(APPLY + " --wait")),
            entry(
                    "Destroy an ApplicationSet",
                    trial -> savedSet(trial).running(DESTROY).showing(trial.name + "-a")),
            entry(
                    "Plan a project",
                    trial -> inProject(trial).declaring(project(trial, "")).running(PLAN)),
            entry(
                    "Create a project",
                    trial -> trial.declaring(project(trial, "")).running(APPLY)),
            entry(
                    "Update a project",
                    trial -> inProject(trial)
                            .declaring(project(trial, "description: new"))
                            .running(APPLY)),
            entry("Change a project's", trial -> {
                String repository = Lab.setting("GIT") + "/" + trial.name;
                String server = Declarations.newServer();
                trial.given(Manifests.project(trial.name, ""))
                        .about("repositories", repository)
                        .about("clusters", server)
                        .declaring(Manifests.project(
                                trial.name,
                                "sourceRepos: ['%s'], destinations: [{server: '%s', namespace: a}]"
                                        .formatted(repository, server)))
                        .running(APPLY);
            }),
            entry(
                    "Destroy a project",
                    trial -> inProject(trial).declaring(project(trial, "")).running(DESTROY)),
            entry("Plan a repository", trial -> trial.given(remotes(trial)).running(PLAN)),
            entry(
                    "Create a repository",
                    trial -> trial.declaring(remotes(trial)).running(APPLY)),
            entry("Update a repository", trial -> {
                String repository = remotes(trial)[0];
                trial.given(repository)
                        .declaring(repository.replace("first", "second"))
                        .running(APPLY);
            }),
            entry("Update a credential template", trial -> {
                String template = remotes(trial)[1];
                trial.given(template)
                        .declaring(template.replace("first", "second"))
                        .running(APPLY);
            }),
            entry("Destroy a repository", trial -> trial.given(remotes(trial)).running(DESTROY)),
            entry("Plan a cluster", trial -> trial.given(cluster(trial)).running(PLAN)),
            entry("Create a cluster", trial -> trial.declaring(cluster(trial)).running(APPLY)),
            entry("Update a cluster", trial -> {
                String cluster = cluster(trial);
                trial.given(cluster)
                        .declaring(cluster.replace("first", "second"))
                        .running(APPLY);
            }),
            entry("Destroy a cluster", trial -> trial.given(cluster(trial)).running(DESTROY)),
            entry(
                    "Plan a TLS certificate",
                    trial -> trial.given(certificates(trial)).running(PLAN).showing("no changes")),
            entry(
                    "Add a TLS certificate",
                    trial -> trial.declaring(certificates(trial)).running(APPLY)),
            entry(
                    "Destroy a TLS certificate",
                    trial -> trial.given(certificates(trial)).running(DESTROY)),
            entry("Add a GPG key", trial -> trial.declaring(gpgKey()).running(APPLY)),
            entry("Destroy a GPG key", trial -> trial.given(gpgKey()).running(DESTROY)),
            entry(
                    "List a project role's",
                    trial -> inProject(trial).running("token list --role ci --project " + trial.name)),
            entry(
                    "Issue and revoke a project role's",
                    trial -> tokens(inProject(trial), " --role ci --project " + trial.name)),
            entry(
                    "Issue and revoke another account's",
                    trial -> tokens(trial.about("accounts", "viewer"), " --account viewer")));

    private Tasks() {}

    static void prepare(String task, TaskAttempt trial) {
        String key = TASKS.keySet().stream()
                .filter(task::startsWith)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No test does this task: " + task));
        requireNonNull(TASKS.get(key)).accept(trial);
    }

    private static String project(TaskAttempt trial, String more) {
        return Manifests.project(trial.name, Manifests.OPEN_PROJECT + ", roles: [{name: ci}], " + more);
    }

    private static TaskAttempt inProject(TaskAttempt trial) {
        return trial.given(project(trial, ""));
    }

    private static Workload declared(TaskAttempt trial) {
        var workload = new Workload();
        inProject(trial).declaring(workload.manifest("", "main", "project: " + trial.name));
        return workload;
    }

    private static Workload saved(TaskAttempt trial) {
        Workload workload = declared(trial);
        trial.asAdmin(APPLY);
        return workload;
    }

    private static Workload deployed(TaskAttempt trial) {
        Workload workload = declared(trial);
        trial.asAdmin(APPLY + " --sync --wait");
        return workload;
    }

    private static String set(TaskAttempt trial, String... elements) {
        return Declarations.set(trial.name, trial.name, elements);
    }

    private static TaskAttempt savedSet(TaskAttempt trial) {
        inProject(trial).declaring(set(trial, "a")).asAdmin(APPLY + " --wait");
        Cluster.await("applications", "argocd", trial.name + "-a");
        return trial;
    }

    /** A repository and a credential template. */
    private static String[] remotes(TaskAttempt trial) {
        String repository = Declarations.newRepository();
        String prefix = Lab.setting("GITEA") + "/" + trial.name + "/";
        trial.about("repositories", repository, prefix + "*");
        return new String[] {
            Declarations.repository(repository, "name: first"),
            Declarations.template(prefix, "username: first, password: " + Declarations.SECRET)
        };
    }

    private static String cluster(TaskAttempt trial) {
        String server = Declarations.newServer();
        trial.about("clusters", server);
        return Declarations.cluster(
                server, trial.name, "stage: first", Declarations.login(Lab.setting("KUBERNETES_TOKEN")));
    }

    private static String[] certificates(TaskAttempt trial) {
        String host = trial.name + ".example.com";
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

    private static void tokens(TaskAttempt trial, String holder) {
        String id = Json.text(Json.parse(trial.asAdmin("token create --output json" + holder)), "/id");
        trial.running("token create --expires-in 1m" + holder, "token revoke --id " + id + holder);
    }
}
