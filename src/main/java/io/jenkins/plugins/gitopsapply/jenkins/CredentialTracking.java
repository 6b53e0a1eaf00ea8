package io.jenkins.plugins.gitopsapply.jenkins;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.common.StandardCredentials;
import hudson.model.Run;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** Records that a build has used a credential. Each record is a write to disk, and a wait uses it in every poll. */
final class CredentialTracking {
    /** By build and id, the instance that was recorded last. Replacing a credential makes a new one. */
    private static final Map<Run<?, ?>, Map<String, Integer>> TRACKED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private CredentialTracking() {}

    static StandardCredentials track(Run<?, ?> run, StandardCredentials credential) {
        Integer instance = System.identityHashCode(credential);
        Integer last =
                TRACKED.computeIfAbsent(run, key -> new ConcurrentHashMap<>()).put(credential.getId(), instance);
        return instance.equals(last) ? credential : CredentialsProvider.track(run, credential);
    }
}
