package io.jenkins.plugins.gitopsapply.git;

import java.io.IOException;
import java.util.Set;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;

/** A repository in memory. JGit's forgets, when it walks history, where a shallow fetch cut it off. */
public final class ShallowRepository extends InMemoryRepository {
    public ShallowRepository() {
        super(new DfsRepositoryDescription());
    }

    @Override
    public ObjectReader newObjectReader() {
        ObjectReader reader = super.newObjectReader();
        return new ObjectReader.Filter() {
            @Override
            protected ObjectReader delegate() {
                return reader;
            }

            @Override
            public Set<ObjectId> getShallowCommits() throws IOException {
                return getObjectDatabase().getShallowCommits();
            }
        };
    }
}
