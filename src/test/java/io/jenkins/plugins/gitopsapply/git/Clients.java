package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Git clients for the lab's hosts. */
final class Clients {
    static final CommitAuthor AUTHOR = new CommitAuthor("Flux", "", null);
    static final String REMEDY = "Push to another branch.";

    private Clients() {}

    static Deadline deadline() {
        return Deadline.after(Duration.ofMinutes(3));
    }

    static HostTrust trust(String knownHosts, boolean firstUse) {
        return new HostTrust(Lab.certificate(), true, knownHosts, firstUse, List.of());
    }

    static GitCredential.SshKey key(String privateKey, String passphrase) {
        return new GitCredential.SshKey("", privateKey, passphrase);
    }

    static GitClient of(GitRemote remote) {
        return new GitClient(remote, new Retry(deadline(), status -> {}));
    }

    static GitClient of(String url, @Nullable GitCredential credential) {
        return of(new GitRemote(url, credential, trust(SshRepository.knownHosts(), false), null));
    }

    static GitClient of(SshRepository repository) {
        return of(repository.url(), key(SshRepository.key(), ""));
    }

    static Function<Snapshot, CommitContent> edit(String path, String text) {
        return head -> CommitContent.ofTexts(Map.of(path, text), "Write " + path);
    }

    /** Returns the commit that it pushed. */
    static String write(GitClient git, String path, String text) {
        return git.push(git.fetchOrStart("main", "main"), edit(path, text), AUTHOR, REMEDY)
                .ownCommit()
                .orElseThrow();
    }
}
