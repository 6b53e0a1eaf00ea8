package io.jenkins.plugins.gitopsapply.jenkins.harness;

import com.cloudbees.plugins.credentials.CredentialsDescriptor;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.impl.BaseStandardCredentials;
import hudson.ExtensionList;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;

/** The lab's token, from a provider that does what a test tells it before it answers. */
public final class ScriptedCredential extends BaseStandardCredentials implements StringCredentials {
    private static final long serialVersionUID = 1;
    private static final Map<String, Runnable> SCRIPTS = new ConcurrentHashMap<>();

    private ScriptedCredential(String id) {
        super(CredentialsScope.GLOBAL, id, "");
    }

    /** Returns its id. The script runs at the first use only. */
    public static String add(Runnable script) throws IOException {
        String id = Lab.unique("scripted");
        SCRIPTS.put(id, script);
        Controller.add(new ScriptedCredential(id));
        return id;
    }

    @Override
    public Secret getSecret() {
        Runnable script = SCRIPTS.remove(getId());
        if (script != null) {
            script.run();
        }
        return Secret.fromString(Lab.setting("CI_TOKEN"));
    }

    @Override
    public CredentialsDescriptor getDescriptor() {
        return ExtensionList.lookupSingleton(StringCredentialsImpl.DescriptorImpl.class);
    }
}
