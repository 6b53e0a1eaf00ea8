package io.jenkins.plugins.gitopsapply.promote.repository;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An operation that pushes nothing, and reads Git only to learn which commit contains which. */
@Restricted(NoExternalUse.class)
public interface GitReadingOperation extends Operation {
    /** The repositories that it may read, so that a front end need bind only their hosts' credentials. It reads no Git. */
    ReadRepositories repositories(RunContext context);

    /** @param complete false while a target does not exist yet, so that it is worth asking again */
    record ReadRepositories(List<String> urls, boolean complete) {
        public static final ReadRepositories NONE = new ReadRepositories(List.of(), true);

        /** Leaves out the addresses that no Git host can have, such as a chart registry's. */
        public ReadRepositories {
            urls = urls.stream().filter(ReadRepositories::isGit).distinct().toList();
        }

        private static boolean isGit(String url) {
            try {
                GitUrl.parse("url", url);
                return true;
            } catch (Failure e) {
                return false;
            }
        }
    }
}
