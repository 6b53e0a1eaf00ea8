package io.jenkins.plugins.gitopsapply.argocd.token;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @SuppressWarnings("JdkObsolete") // Several threads print to it.
    private final StringBuffer console = new StringBuffer();

    @AutoClose
    private final RunLog log = new RunLog(line -> console.append(line).append('\n'));

    private RunContext context() {
        Duration timeout = Duration.ofMinutes(2);
        return RunContext.starting(RunOptions.of(RunAction.APPLY, timeout), log);
    }

    private static ArgoCdConnection admin(String url) {
        return ManifestRun.connection(url, ManifestRun.token());
    }

    private TokenClient tokens(TokenOwner owner) {
        return TokenClient.connect(admin(Lab.setting("INGRESS")), owner, context());
    }

    private static <T> List<T> together(int count, IntFunction<T> branch) {
        return IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> branch.apply(i), Threads.workers()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    @Test
    void twentyBranchesOnOneProjectAndMoreElsewhereAllGetWorkingTokens() {
        String project = Roles.newProject("r0", "r1", "r2", "r3", "r4");
        List<TokenOwner> elsewhere = List.of(
                new TokenOwner(Roles.newProject("ci"), "ci"),
                new TokenOwner(Roles.newProject("ci"), "ci"),
                new TokenOwner(null, "viewer"));
        // The lock is chosen by address, so two addresses race as two agents would.
        List<ArgoCdConnection> doors = List.of(admin(Lab.setting("INGRESS")), admin(Lab.setting("ARGOCD")));

        List<Token> issued = together(
                26,
                i -> TokenClient.connect(
                                doors.get(i < 20 ? i % 2 : 0),
                                i < 20 ? new TokenOwner(project, "r" + i % 5) : elsewhere.get(i % 3),
                                context())
                        .issue(Series.start("branch"), HOUR));

        assertThat(issued)
                .allMatch(token -> Roles.works(token.secret()))
                .extracting(Token::id)
                .doesNotHaveDuplicates();
        assertThat(Roles.ids(project, "r0")).hasSize(4);

        together(13, i -> tokens(issued.get(i).owner()).revoke(issued.get(i).metadata()::equals));

        issued.subList(0, 13).forEach(token -> Roles.awaitRefusal(token.secret()));
        assertThat(issued.subList(13, 26)).allMatch(token -> Roles.works(token.secret()));
        assertThat(console).doesNotContain(issued.stream().map(Token::secret).toList());
    }

    @Test
    void aTokenWhoseAnswerWasLostIsRevokedAndItsIdNotUsedAgain() throws IOException {
        String project = Roles.newProject("ci");
        try (var relay = new FaultyRelay()) {
            relay.dropAnswerTo("POST /api/v1/projects/" + project + "/roles/ci/token");

            Token token = TokenClient.connect(admin(relay.url()), new TokenOwner(project, "ci"), context())
                    .issue(Series.start("lost"), HOUR);

            assertThat(relay.requests())
                    .filteredOn(request -> request.startsWith("POST"))
                    .hasSize(2);
            assertThat(Roles.ids(project, "ci")).containsExactly(token.id());
        }
    }

    @Test
    void aRevokedTokenThatAnotherOfTheSameSecondKeepsValidIsAFailure() {
        String project = Roles.newProject("ci");
        TokenClient tokens = tokens(new TokenOwner(project, "ci"));
        Token token = tokens.issue(Series.start("twin"), HOUR);
        String both = "[{id: %s, iat: %d}, {id: theirs, iat: %2$d}]"
                .formatted(token.id(), token.metadata().issuedAt());
        Cluster.patch(
                "appprojects",
                "argocd",
                project,
                "{spec: {roles: [{name: ci, jwtTokens: %s}]}, status: {jwtTokensByRole: {ci: {items: %1$s}}}}"
                        .formatted(both));

        assertThatThrownBy(() -> tokens.revokeIds(List.of(token.id())))
                .hasMessageContainingAll("still accepts the token " + token.id(), "Revoke the token theirs");

        assertThat(Roles.ids(project, "ci")).containsExactly("theirs");
        assertThat(Roles.works(token.secret())).isTrue();
        tokens.revokeIds(List.of("theirs"));
        Roles.awaitRefusal(token.secret());
    }

    @Test
    void saysWhatIsMissingOrNotAllowed() {
        String project = Roles.newProject("ci");
        Series series = Series.start("refused");

        assertThatThrownBy(() -> tokens(new TokenOwner(project, "cj")).issue(series, HOUR))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("does not have role 'cj'");
        assertThatThrownBy(() -> TokenClient.connect(
                                ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting("VIEWER_TOKEN"))),
                                new TokenOwner(project, "ci"),
                                context())
                        .issue(series, HOUR))
                .hasMessageContaining("permission denied");
        assertThatThrownBy(() -> TokenClient.connect(
                        Installations.core(Installations.administrator(), null),
                        new TokenOwner(project, "ci"),
                        context()))
                .hasMessageContaining("core mode");
        assertThat(tokens(new TokenOwner("no-such-project", "ci")).revoke(series::has))
                .isEmpty();
    }

    @Test
    void aRenewalLeavesTheOldTokenUntilToldAndFinishesAnInterruptedOne() {
        var owner = new TokenOwner(Roles.newProject("ci"), "ci");
        BiFunction<Duration, String, TokenRenewal> renewal = (lasts, stored) -> new TokenRenewal(
                admin(Lab.setting("INGRESS")), owner, new TokenLifetime(lasts, null, null, null), "kept", stored);
        Token bystander = tokens(owner).issue(Series.start("kept"), HOUR);
        Token first = renewal.apply(HOUR, "a placeholder").choose(context());

        Token second = renewal.apply(HOUR.multipliedBy(2), first.secret()).choose(context());
        assertThat(List.of(first, second)).allMatch(token -> Roles.works(token.secret()));

        TokenRenewal afterCrash = renewal.apply(HOUR.multipliedBy(2), second.secret());
        assertThat(afterCrash.choose(context())).isEqualTo(second);
        afterCrash.revokeOlder(second, context());
        assertThat(Roles.ids(requireNonNull(owner.project()), "ci"))
                .containsExactlyInAnyOrder(bystander.id(), second.id());

        tokens(owner).revoke(second.metadata()::equals);
        assertThat(afterCrash.choose(context())).isNotEqualTo(second);
        assertThat(console).contains("Argo CD no longer has it");
    }

    @Test
    void aReplacedTokenStaysValidForTheOverlapEvenIfSomethingElseIssuedIt() {
        String project = Roles.newProject("ci");
        var owner = new TokenOwner(project, "ci");
        BiFunction<Duration, String, TokenRenewal> renewal = (overlap, stored) -> new TokenRenewal(
                admin(Lab.setting("INGRESS")), owner, new TokenLifetime(HOUR, null, null, overlap), "kept", stored);
        String byHand =
                Json.text(ManifestRun.asAdmin("POST", "projects/" + project + "/roles/ci/token", "{}"), "/token");

        Token neverStored = renewal.apply(HOUR, byHand).choose(context());
        Token next = tokens(owner).issue(Series.of(neverStored).orElseThrow(), HOUR);
        renewal.apply(HOUR, byHand).revokeOlder(next, context());
        renewal.apply(HOUR, next.secret()).revokeOlder(next, context());
        assertThat(Roles.works(byHand)).isTrue();
        assertThat(Roles.ids(project, "ci")).hasSize(2).doesNotContain(neverStored.id());

        renewal.apply(Duration.ofMillis(1), next.secret()).revokeOlder(next, context());
        assertThat(Roles.ids(project, "ci")).containsExactly(next.id());
    }

    @Test
    void eachOverlapBeginsWhenTheNextTokenIsIssued() {
        var lifetime = new TokenLifetime(null, null, null, Duration.ofSeconds(100));
        var second = new TokenRecord("second", 1000, 0);
        List<TokenRecord> replaced =
                List.of(new TokenRecord("first", 1, 0), second, new TokenRecord("expired", 1040, 1090));

        assertThat(lifetime.overlapping(replaced, new TokenRecord("current", 1080, 0), Instant.ofEpochSecond(1100)))
                .isEqualTo(Map.of(second, Instant.ofEpochSecond(1140)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1h    |     |     | 3600 | 3599 |
            1h    |     |     | 3600 | 3600 | it has expired
            1h    | 10m |     | 3600 | 3000 |
            1h    | 10m |     | 3600 | 3001 | it has less than 10m left
            never |     | 1d  | 0    | 86400 |
            never |     | 1d  | 0    | 86401 | it is older than 24h
            1h    |     |     | 0    | 1    | it was issued with another lifetime
            never |     |     | 3600 | 1    | it was issued with another lifetime
            """)
    void aTokenIsDueByItsLifetime(
            String expiresIn,
            @Nullable String before,
            @Nullable String after,
            long lasts,
            long age,
            @Nullable String why) {
        var lifetime = new TokenLifetime(
                TokenLifetime.parse("", expiresIn),
                TokenLifetime.parse("", before),
                TokenLifetime.parse("", after),
                null);

        assertThat(lifetime.due(
                        new TokenRecord("id", 1000, lasts == 0 ? 0 : 1000 + lasts), Instant.ofEpochSecond(1000 + age)))
                .isEqualTo(Optional.ofNullable(why));
    }
}
