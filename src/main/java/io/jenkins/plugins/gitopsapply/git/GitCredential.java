package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.ByteOrderMarks;
import io.jenkins.plugins.gitopsapply.git.transport.SshKeys;
import java.io.Serializable;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A login to a Git host. */
@Restricted(NoExternalUse.class)
public sealed interface GitCredential extends Serializable {
    /** The values that must never be shown. */
    List<String> secrets();

    /** A password, or a token in its place. */
    record Password(String username, String password) implements GitCredential {
        @Override
        public List<String> secrets() {
            return List.of(password, username + ":" + password);
        }

        @Override
        public String toString() {
            return "a user name and password";
        }
    }

    record Bearer(String token) implements GitCredential {
        @Override
        public List<String> secrets() {
            return List.of(token);
        }

        @Override
        public String toString() {
            return "a bearer token";
        }
    }

    /**
     * @param username used where the URL names none
     * @param passphrase empty for none
     */
    record SshKey(String username, String privateKey, String passphrase) implements GitCredential {
        public SshKey {
            privateKey = ByteOrderMarks.remove(privateKey.strip())
                            .replace("\r\n", "\n")
                            .strip() + "\n";
        }

        @Override
        public List<String> secrets() {
            return List.of(privateKey, passphrase);
        }

        /** The line for an authorized_keys file. */
        public String publicKey() {
            return SshKeys.format(SshKeys.load(this).getPublic());
        }

        @Override
        public String toString() {
            return "an SSH key";
        }
    }
}
