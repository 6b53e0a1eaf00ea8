package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.BranchAddress;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.UnnamedImages;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangedObjectsTest {
    private static final List<Subject> APPLIED = List.of(
            new Subject("HelmRelease", "prod-web", "shop"),
            new Subject("HelmRelease", "prod-web-admin", "shop"),
            new Subject("HelmRelease", "db", "shop"),
            new Subject("HelmRelease", "db", "bank"),
            new Subject("ConfigMap", "prod-web-5bg2hk7t4m", "shop"),
            new Subject("ConfigMap", "prod-web-admin", "shop"),
            new Subject("Secret", "keys", "shop"));

    private static Snapshot files(int value) {
        return Snapshot.empty("main")
                .with(Map.of(
                        "prod/kustomization.yaml", FileContent.keepingMode("""
                                configMapGenerator: [{name: web, files: [values.yaml=../values/web.yaml]}]
                                secretGenerator: [{name: keys, literals: [a=%d]}]
                                replicas: [{name: web, count: 1}]
                                patches:
                                  - {path: json.yaml, target: {kind: HelmRelease, name: web-admin}}
                                  - {path: all.yaml, target: {kind: HelmRelease}}
                                  - patch: '{kind: HelmRelease, metadata: {name: web}}'
                                """.formatted(value)),
                        "prod/all.yaml", FileContent.keepingMode("{kind: HelmRelease, metadata: {name: any}, a: 1}"),
                        "prod/json.yaml", FileContent.keepingMode("[{op: add, path: /a, value: 1}]"),
                        "prod/notes.txt", FileContent.keepingMode("{{ " + value),
                        "prod/releases.yaml", FileContent.keepingMode("""
                                {kind: HelmRelease, metadata: {name: web}, a: 1}
                                ---
                                {kind: HelmRelease, metadata: {name: db, namespace: bank}, a: %d}
                                """.formatted(value)),
                        "values/web.yaml", FileContent.keepingMode("a: 1")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prod/releases.yaml#HelmRelease/web:a | HelmRelease "shop/prod-web" | true
            prod/releases.yaml#HelmRelease/bank/db:a | HelmRelease "bank/db" | true
            prod/releases.yaml | HelmRelease "bank/db" | false
            values/web.yaml:a | ConfigMap "shop/prod-web-5bg2hk7t4m" | true
            values/web.yaml | '' | false
            prod/json.yaml:[0].value | HelmRelease "shop/prod-web-admin" | true
            prod/all.yaml#HelmRelease/any:a | '' | false
            prod/notes.txt | '' | false
            prod/kustomization.yaml | Secret "shop/keys" | false
            prod/kustomization.yaml:secretGenerator[name=keys].literals[0] | Secret "shop/keys" | true
            prod/kustomization.yaml:patches[2].patch | HelmRelease "shop/prod-web" | true
            prod/kustomization.yaml:replicas[name=web].count | '' | true
            prod/kustomization.yaml:resources[0] | '' | false
            """)
    void followsAValueToItsObject(String place, String expected, boolean complete) {
        var change = new PromotedChange(
                new BranchAddress("", "main", ""),
                "",
                List.of(ValueLocation.parse(place).orElseThrow()),
                List.of(),
                UnnamedImages.NONE);

        ChangedObjects changed = ChangedObjects.of(change, "prod", APPLIED, files(1), files(2));

        assertThat(changed.objects().stream().map(Subject::toString).collect(Collectors.joining(", ")))
                .isEqualTo(expected);
        assertThat(changed.isComplete()).isEqualTo(complete);
    }
}
