package io.jenkins.plugins.gitopsapply;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.kohsuke.accmod.Restricted;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "io.jenkins.plugins.gitopsapply";
    /** A package may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "net",
            "manifest",
            "plan",
            "report",
            "run",
            "kube",
            "git",
            "host",
            "flux",
            "argocd",
            "promote",
            "review",
            "jenkins",
            "cli");

    private static final long MOST_CLASSES = 21;

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrl(Failure.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void onlyTheJenkinsLayerKnowsJenkins() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".jenkins..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "hudson..", "jenkins..", "org.jenkinsci..", "org.kohsuke.stapler..", "com.cloudbees..")
                .check(CLASSES);
    }

    @Test
    void thePluginLeavesTheCryptographyOfItsJvmAlone() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".cli..")
                .should()
                .callMethodWhere(target(nameMatching("(set|register|add|insert).*"))
                        .and(target(owner(nameMatching("java.security.Security|org.apache.sshd.*SecurityUtils")))))
                .check(CLASSES);
    }

    @Test
    void noAgentCanCallTheController() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*(SlaveToMaster|AgentToController).*")
                .check(CLASSES);
    }

    @Test
    void packagesUseOnlyThoseBelowThem() {
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(Stream.concat(
                                    Stream.of(ROOT), LAYERS.stream().limit(i).map(layer -> ROOT + "." + layer + ".."))
                            .toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(ROOT + "." + LAYERS.get(i) + "..")
                    .check(CLASSES);
        }
        slices().matching(ROOT + ".argocd.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noClassHasAnEmptyName() {
        noClasses()
                .that()
                .doNotHaveSimpleName("DescriptorImpl")
                .should()
                .haveNameMatching(".*(Utils?|Helper|Manager|Impl)")
                .check(CLASSES);
    }

    @Test
    void onlyTheCommandLineReadsTheEnvironmentOrPrints() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".cli..")
                .should()
                .callMethod(System.class, "getenv")
                .orShould()
                .callMethod(System.class, "getenv", String.class)
                .orShould()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(CLASSES);
    }

    @Test
    void everyPackageIsNullChecked() {
        assertThat(CLASSES.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .allSatisfy(each -> assertThat(each.isAnnotatedWith(NullMarked.class))
                        .as(each.getName())
                        .isTrue());
    }

    /** Jenkins' access checker then fails the build of a plugin that uses one. It ignores the annotation on a package. */
    @Test
    void everyPublicClassIsInternal() {
        classes()
                .that()
                .areTopLevelClasses()
                .and()
                .arePublic()
                .should()
                .beAnnotatedWith(Restricted.class)
                .check(CLASSES);
    }

    @Test
    void noTwoClassesShareAName() {
        Map<String, List<String>> bySimpleName = CLASSES.stream()
                .filter(each -> !each.isAnonymousClass()
                        && !Set.of("DescriptorImpl", "package-info").contains(each.getSimpleName()))
                .collect(Collectors.groupingBy(
                        JavaClass::getSimpleName, Collectors.mapping(JavaClass::getName, Collectors.toList())));

        assertThat(bySimpleName.values())
                .isNotEmpty()
                .filteredOn(names -> names.size() > 1)
                .isEmpty();
    }

    @Test
    void noPackageHasMoreThanAboutTwentyClasses() {
        Map<String, Long> sizes = CLASSES.stream()
                .filter(each -> each.isTopLevelClass() && !each.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));

        assertThat(sizes)
                .isNotEmpty()
                .allSatisfy((name, size) -> assertThat(size).as(name).isLessThanOrEqualTo(MOST_CLASSES));
    }
}
