package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import hudson.FilePath;
import hudson.remoting.RequestAbortedException;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.AgentDispatcher;
import io.jenkins.plugins.gitopsapply.jenkins.BuildContext;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.promote.LocalFolder;
import io.jenkins.plugins.gitopsapply.promote.WorkspaceFolder;
import io.jenkins.plugins.gitopsapply.promote.edit.WorkspaceFile;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import jenkins.agents.ControllerToAgentCallable;
import org.jspecify.annotations.Nullable;

/** A folder in an agent's workspace, for work that stays on the controller. */
record AgentFolder(FilePath workspace, LocalFolder folder) implements WorkspaceFolder {
    /** This path in a build's workspace, as the machine that does its work can read it. */
    static WorkspaceFolder of(BuildContext build, String path) {
        FilePath workspace = build.workspace();
        if (workspace == null) {
            throw Failure.invalid(
                    argument("files") + " needs a workspace, but this step is not inside a `node` block.",
                    "Move the step into a `node` block.");
        }
        var folder = new LocalFolder(workspace.getRemote(), true, path);
        return build.controllerOnly() ? new AgentFolder(workspace, folder) : folder;
    }

    @Override
    public Map<String, WorkspaceFile> read() {
        try {
            FolderCopy copy = Json.read(workspace.act(new ReadFolder(folder)), FolderCopy.class);
            if (copy.error() != null) {
                throw new Failure(copy.error());
            }
            // The agent chooses these names, and they must not lead out of the target's folder.
            if (copy.files().isEmpty() || copy.files().keySet().stream().anyMatch(AgentFolder::leavesFolder)) {
                throw Failure.invalid(
                        "The agent sent " + argument("files") + " with no file, or with one outside the folder.",
                        "Check the agent.");
            }
            return copy.files();
        } catch (IOException | RequestAbortedException e) {
            throw AgentDispatcher.lost(e);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
    }

    private static boolean leavesFolder(String name) {
        return Stream.of(name.split("/", -1)).anyMatch(segment -> segment.matches("(?i)|\\.|\\.\\.|\\.git"));
    }

    record FolderCopy(
            Map<String, WorkspaceFile> files, @Nullable Explanation error) {}

    /** It answers in JSON, which the controller need not trust. */
    private record ReadFolder(LocalFolder folder) implements ControllerToAgentCallable<String, IOException> {
        @Override
        public String call() {
            try {
                return Json.write(new FolderCopy(folder.read(), null));
            } catch (Failure e) {
                return Json.write(new FolderCopy(Map.of(), e.explanation()));
            }
        }
    }
}
