package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;

import hudson.FilePath;
import hudson.remoting.RequestAbortedException;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.LocalFiles;
import io.jenkins.plugins.gitopsapply.manifest.ManifestFiles;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jenkins.agents.ControllerToAgentCallable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Manifest files in an agent's workspace, for work that stays on the controller. */
@Restricted(NoExternalUse.class)
public record WorkspaceFiles(FilePath workspace, LocalFiles files) implements ManifestFiles {
    /** These paths in a build's workspace, as the machine that does its work can read them. */
    public static ManifestFiles of(BuildContext build, List<String> paths) {
        var files = new LocalFiles(paths.isEmpty() ? "" : build.directory("file"), true, paths);
        return build.controllerOnly() && !paths.isEmpty()
                ? new WorkspaceFiles(requireNonNull(build.workspace()), files)
                : files;
    }

    @Override
    public List<String> paths() {
        return files.paths();
    }

    @Override
    public Stream<InputText> read(Consumer<String> problem) {
        try {
            LocalFiles.Copy copy = Json.read(workspace.act(new Read(files)), LocalFiles.Copy.class);
            copy.problems().forEach(problem);
            return copy.texts().stream();
        } catch (IOException | RequestAbortedException e) {
            throw AgentDispatcher.lost(e);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
    }

    /** It answers in JSON, which the controller need not trust. */
    private record Read(LocalFiles files) implements ControllerToAgentCallable<String, IOException> {
        @Override
        public String call() {
            return Json.write(files.copy());
        }
    }
}
