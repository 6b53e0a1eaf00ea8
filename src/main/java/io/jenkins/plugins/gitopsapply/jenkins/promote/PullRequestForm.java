package io.jenkins.plugins.gitopsapply.jenkins.promote;

import hudson.util.ListBoxModel;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.request.MergeMode;
import io.jenkins.plugins.gitopsapply.jenkins.ChoiceList;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** The lists in the form of a step that can open a pull request. */
@Restricted(NoExternalUse.class)
public interface PullRequestForm {
    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    default ListBoxModel doFillMergeItems(@QueryParameter String merge) {
        return ChoiceList.of(
                merge,
                new ListBoxModel(
                        new ListBoxModel.Option("- default -", ""),
                        new ListBoxModel.Option("Wait until a person merges", MergeMode.WAIT.word()),
                        new ListBoxModel.Option("Merge once the Git host allows it", MergeMode.AUTO.word()),
                        new ListBoxModel.Option("End once the request is open", MergeMode.NO.word())));
    }

    @POST
    @SuppressWarnings("lgtm[jenkins/no-permission-check]") // The same few words for everyone.
    default ListBoxModel doFillGitHostKindItems(@QueryParameter String gitHostKind) {
        var kinds = new ListBoxModel();
        Stream.of(GitHostKind.values())
                .forEach(kind -> kinds.add(kind.label(), kind == GitHostKind.AUTO ? "" : kind.word()));
        return ChoiceList.of(gitHostKind, kinds);
    }
}
