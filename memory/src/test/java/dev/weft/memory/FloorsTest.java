package dev.weft.memory;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The floors of {@code docs/architecture.md}. */
class FloorsTest {
    private static final String API = "dev.weft.memory";
    private static final String[] FILES = {API + ".file", API + ".checkpoint"};

    /** The engine's packages, from the ground up. */
    private static final List<String> ENGINE = Stream.of(
                    "machine", "element", "execution", "expression", "kernel", "tile", "plan", "operation")
            .map(name -> API + "." + name + "..")
            .toList();

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(API);

    @Test
    void everyPackageHasAFloor() {
        classes()
                .that()
                .resideOutsideOfPackages(FILES)
                .and()
                .resideOutsideOfPackage(API)
                .should()
                .resideInAnyPackage(ENGINE.toArray(String[]::new))
                .check(CLASSES);
    }

    @Test
    void noPackageOfTheEngineUsesOneAboveIt() {
        for (int floor = 0; floor < ENGINE.size() - 1; floor++) {
            noClasses()
                    .that()
                    .resideInAPackage(ENGINE.get(floor))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ENGINE.subList(floor + 1, ENGINE.size()).toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void theEngineKnowsNoTensorAndNoFile() {
        noClasses()
                .that()
                .resideInAnyPackage(ENGINE.toArray(String[]::new))
                .should()
                .dependOnClassesThat(resideInAPackage(API)
                        .and(not(belongToAnyOf(
                                DType.class,
                                Filter.class,
                                Threads.class,
                                Elementwise.FloatUnaryOperator.class,
                                Elementwise.FloatBinaryOperator.class)))
                        .or(resideInAnyPackage(FILES)))
                .check(CLASSES);
    }

    @Test
    void thePlainValuesKnowNoFloorButTheGround() {
        noClasses()
                .that(belongToAnyOf(DType.class, Threads.class))
                .should()
                .dependOnClassesThat(resideInAPackage(API + ".*..").and(not(resideInAPackage(ENGINE.getFirst()))))
                .check(CLASSES);
    }

    @Test
    void internalPackagesFormNoCycle() {
        slices().matching(API + ".(**)").should().beFreeOfCycles().check(CLASSES);
    }
}
